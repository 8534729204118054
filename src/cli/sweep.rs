//! `draughtslab sweep`

use super::options::{Players, VariantArg, named};
use super::session::{Extent, Session};
use super::{Output, Status};
use crate::game::config::Variant;
use crate::lab::metric::{Metric, Unit};
use crate::lab::spec::{Best, Grid, Player, Size, Spec, Task};
use crate::players::agents::Rank;
use crate::support::error::{Error, Result};
use crate::support::services::Services;

const PLAYERS: [Rank; 2] = [Rank::Casual, Rank::Club];
/// For each point, where the number of games is fixed.
const PAIRS: u64 = 300;

/// Try every combination of some rule settings, and rank them
#[derive(clap::Args)]
#[command(after_help = "Examples:
  draughtslab sweep english --vary board.size=6,8,10 --vary kings.flying=true,false
  draughtslab sweep nigerian --vary draw.king_moves=10,25,50 --metric minutes --players casual --time 1m")]
pub struct Args {
    #[command(flatten)]
    variant: VariantArg,
    /// A switch and the values to try; may be repeated
    #[arg(long, required = true, value_name = "KEY=A,B")]
    vary: Vec<String>,
    /// The metric to rank by
    #[arg(long, default_value = "draw_rate", value_parser = named::<Metric>)]
    metric: Metric,
    /// Which figure wins: the lowest, the highest, or the most even (nearest to 50%) [default: what suits the metric]
    #[arg(long, value_parser = named::<Best>)]
    best: Option<Best>,
    /// The rules that differences.csv compares each combination with [default: VARIANT itself]
    #[arg(long, value_name = "VARIANT")]
    against: Option<String>,
    #[command(flatten)]
    players: Players,
    #[command(flatten)]
    extent: Extent,
    #[command(flatten)]
    session: Session,
}

impl Args {
    pub fn run(self, out: &Output, services: &Services) -> Result<Status> {
        if self.best == Some(Best::Even) && self.metric.unit() != Unit::Share {
            return Err(Error::input(format!("{} is not a share, so it cannot be even", self.metric))
                .help("use --best lowest or highest"));
        }
        let base = self.variant.load()?;
        let baseline = self.against.as_deref().map_or(Ok(base.clone()), Variant::load)?;
        let mut grid = Grid::new(&self.vary, self.metric, self.best.unwrap_or(Best::usual_for(self.metric)))?;
        let keys: Vec<&str> = grid.axes.iter().map(|(key, _)| key.as_str()).collect();
        // Other players get a folder of their own, so that their rankings stand apart.
        let players = self.players.load(PLAYERS.map(Player::of_rank).into(), self.session.roster(out, services))?;
        let named = players.iter().filter(|player| player.nodes.is_none() && !self.players.names_nobody());
        let whose: String = named.map(|player| format!("-{}", player.name)).collect();
        let id = format!("{}-sweep-{}{whose}", base.id, keys.join("-"));
        let variants = [vec![baseline], grid.lay_out(&base)?].concat();
        let spec =
            Spec::new(Task::Sweep(grid), format!("A sweep of {}", base.id), variants, players, Size::Rounds(PAIRS));
        let spec = self.extent.adapting(self.players.apply(spec)?);
        self.session.play(out, services, &id, spec, &self.extent)
    }
}
