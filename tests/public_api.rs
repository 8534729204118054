//! A program written against the first release. Every later one must compile and pass it unchanged.

use draughtslab::{
    Agent, Context, Error, Game, Move, Outcome, Result, Side, Standing, Termination, Tournament, Variant,
};

struct Glutton;

impl Agent for Glutton {
    fn choose(&mut self, context: &mut Context) -> Move {
        let mut moves: Vec<Move> = context.game().moves();
        let most = moves.iter().map(Move::captures).max();
        moves.retain(|mv| Some(mv.captures()) == most);
        moves.swap_remove(context.random(moves.len()))
    }
}

/// Plays a move from another game.
struct Cheat(Move);

impl Agent for Cheat {
    fn choose(&mut self, _: &mut Context) -> Move {
        self.0.clone()
    }
}

#[test]
fn variants_and_games() -> Result<()> {
    let variant: Variant =
        Variant::from_toml("mine", &Variant::load("english")?.set("kings.flying", "true")?.to_toml())?;
    assert_eq!((variant.id(), variant.start()?.perft(3)?), ("mine", 302));
    let mut game: Game = variant.start_from("W:WK29:B18")?;
    assert_eq!((game.turn(), game.kings(Side::White), game.men(!game.turn())), (Side::White, 1, 1));
    let error: Error = game.clone().play("29-25").unwrap_err();
    assert!(error.is_bad_input() && error.to_string().contains("a capture is due"));
    game.play("29x4")?;
    let outcome: Outcome = game.outcome().unwrap();
    assert_eq!(
        (game.fen().as_str(), outcome.winner(), outcome.termination()),
        ("B:WK4:B", Some(Side::White), Termination::Captured)
    );
    Ok(())
}

#[test]
fn agents_and_tournaments() -> Result<()> {
    let (first, second) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let foreign = Variant::load("canadian")?.start()?.moves().remove(0);
    let tournament =
        Tournament::from_toml("trial", "variants = ['russian']\ngames = 6\nagents = [{ kind = 'random' }]")
            .agent("glutton", || Glutton)
            .agent("cheat", move || Cheat(foreign.clone()));
    let standings: Vec<Standing> = tournament.run(&first)?;
    assert_eq!(standings, tournament.run(&second)?);
    let Standing { variant, agent, games, score, elo, elo_low, elo_high, .. } = &standings[2];
    assert_eq!((variant.as_str(), agent.as_str(), *games, *score), ("russian", "cheat", 12, 0.0));
    assert!(elo_low < elo && elo < elo_high && first.path().join("report.html").exists());
    assert!(Tournament::load("house-rules").is_ok() && Tournament::load("no-such-thing").is_err());
    Ok(())
}
