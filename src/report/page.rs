//! `report.html`: one file that needs no network, and the charts that are saved beside it.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::chart::{Chart, NARROW, WIDE};
use super::diagram::Diagram;
use super::{File, Table};
use crate::support::error::Result;
use crate::support::parallel;
use crate::support::text::printable;

pub const GLOSSARY: &str = "A ply is a move by one side. A node is one position that a program looks at while it thinks, so more \
    nodes a move make a stronger player. Elo is a rating scale: a player 100 points ahead scores about 64%, and one 400 ahead about 91%.";
/// A table with more columns than this becomes a list of cards on a phone.
const PHONE_COLUMNS: usize = 3;
const STYLE: &str = concat!(
    include_str!("theme.css"),
    include_str!("page.css"),
    include_str!("scorecard.css"),
    include_str!("board.css")
);

/// A whole HTML file. `body` is its `body` element.
pub(super) fn document(title: &str, style: &'static str, body: Markup) -> String {
    let document = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (printable(title)) }
                style { (PreEscaped(style)) }
            }
            (body)
        }
    };
    document.into_string() + "\n"
}

enum Part {
    Markup(Markup),
    /// Links to the headings from this one on.
    Contents(usize),
    Figure(Chart),
    /// A summary line, and the parts that a click on it shows.
    Folded(String, Vec<Part>),
}

/// Every method takes plain text. The templates escape it, and `printable` spells out its control characters.
pub struct Page {
    title: String,
    source: String,
    headings: Vec<String>,
    parts: Vec<Part>,
}

impl Page {
    pub fn new(title: &str) -> Self {
        Self { title: title.into(), source: "run.toml and games.jsonl".into(), headings: Vec::new(), parts: Vec::new() }
    }

    /// Names what a page that is not a run's was made from.
    pub fn made_from(self, source: &str) -> Self {
        Self { source: source.into(), ..self }
    }

    pub(super) fn markup(&mut self, markup: Markup) {
        self.parts.push(Part::Markup(markup));
    }

    pub fn heading(&mut self, text: &str) {
        self.markup(html! { h2 id={ "part-" (self.headings.len()) } { (printable(text)) } });
        self.headings.push(text.into());
    }

    pub fn contents(&mut self) {
        self.parts.push(Part::Contents(self.headings.len()));
    }

    pub fn subheading(&mut self, text: &str) {
        self.markup(html! { h3 { (printable(text)) } });
    }

    pub fn paragraph(&mut self, text: &str) {
        self.markup(html! { p { (printable(text)) } });
    }

    pub fn diagram(&mut self, diagram: &Diagram) {
        self.markup(html! { div.position { (diagram) } });
    }

    pub fn note(&mut self, text: &str) {
        self.markup(html! { p.note { (printable(text)) } });
    }

    pub fn warnings(&mut self, warnings: &[String]) {
        self.markup(html! { @for text in warnings { p.warning { (printable(text)) } } });
    }

    pub fn list(&mut self, items: impl IntoIterator<Item = String>) {
        let items = Vec::from_iter(items);
        if !items.is_empty() {
            self.markup(html! { ul { @for item in &items { li { (printable(item)) } } } });
        }
    }

    /// What the whole page comes to.
    pub fn conclusion(&mut self, text: &str) {
        self.markup(html! { p.conclusion { (printable(text)) } });
    }

    /// Questions in bold, each followed by its answer.
    pub fn answers(&mut self, answers: &[(impl AsRef<str>, String)]) {
        if !answers.is_empty() {
            self.markup(html! {
                ul.answers {
                    @for (question, answer) in answers {
                        li { strong { (printable(question.as_ref())) } " " (printable(answer)) }
                    }
                }
            });
        }
    }

    pub fn table(&mut self, table: &Table) {
        let columns = || table.headings.iter().zip(&table.numeric);
        self.markup(html! {
            div.scroll {
                table class=[(table.headings.len() > PHONE_COLUMNS).then_some("cards")] {
                    thead { tr {
                        @for (heading, is_figure) in columns() {
                            th class=[is_figure.then_some("figure")] { (cell(heading, *is_figure)) }
                        }
                    } }
                    tbody { @for row in &table.rows { tr {
                        @for (text, (heading, is_figure)) in row.iter().zip(columns()) {
                            td class=[is_figure.then_some("figure")] data-label=(printable(heading)) {
                                (cell(text, *is_figure))
                            }
                        }
                    } } }
                }
            }
        });
    }

    /// Puts what `fill` adds behind a line that opens it.
    pub fn folded(&mut self, summary: &str, fill: impl FnOnce(&mut Self)) {
        let start = self.parts.len();
        fill(self);
        let parts = self.parts.split_off(start);
        self.parts.push(Part::Folded(summary.into(), parts));
    }

    pub fn figure(&mut self, chart: Chart) {
        self.parts.push(Part::Figure(chart));
    }

    /// The charts, then the page.
    pub fn files(self) -> Result<Vec<File>> {
        let (content, mut files) = self.render(&self.parts)?;
        let body = html! {
            body {
                main { h1 { (printable(&self.title)) } (content) }
                footer { "Made by draughtslab " (env!("CARGO_PKG_VERSION")) " from " (printable(&self.source)) "." }
            }
        };
        files.push(File::new("report.html", document(&self.title, STYLE, body)));
        Ok(files)
    }

    /// The markup of `parts`, and the files of their charts.
    fn render(&self, parts: &[Part]) -> Result<(Markup, Vec<File>)> {
        let rendered = parallel::map(parts, |part| match part {
            Part::Markup(markup) => Ok((markup.clone(), Vec::new())),
            Part::Contents(first) => Ok((self.links_from(*first), Vec::new())),
            Part::Figure(chart) => figure(chart),
            Part::Folded(summary, parts) => {
                let (content, files) = self.render(parts)?;
                Ok((html! { details { summary { (printable(summary)) } (content) } }, files))
            }
        })?;
        let markup = html! { @for (markup, _) in &rendered { "\n" (markup) } };
        Ok((markup, rendered.into_iter().flat_map(|(_, files)| files).collect()))
    }

    fn links_from(&self, first: usize) -> Markup {
        html! {
            nav aria-label="On this page" {
                @for (number, text) in self.headings.iter().enumerate().skip(first) {
                    a href={ "#part-" (number) } { (printable(text)) }
                }
            }
        }
    }
}

/// The interval after a figure is marked, so that a phone can put it on a line of its own.
fn cell(text: &str, is_figure: bool) -> Markup {
    let text = printable(text);
    match text.split_once(" (").filter(|_| is_figure) {
        Some((figure, interval)) => html! { (figure) " " small { "(" (interval) } },
        None => html! { (text) },
    }
}

/// A phone gets a layout of its own, since shrinking the wide one makes its text too small.
fn figure(chart: &Chart) -> Result<(Markup, Vec<File>)> {
    // plotters has escaped the text in these.
    let (wide, narrow) = (PreEscaped(chart.svg(WIDE)?), PreEscaped(chart.svg(NARROW)?));
    let markup = html! { figure aria-label=(printable(&chart.title)) { div.wide { (wide) } div.narrow { (narrow) } } };
    let name = |kind| format!("charts/{}.{kind}", chart.file);
    Ok((markup, vec![File::new(name("svg"), wide.into_string()), File::new(name("png"), chart.png()?)]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text_wherever_it_is_put() {
        let text = "</script>\"&\u{1b}";
        let (mut page, mut table) = (Page::new(text).made_from(text), Table::new(&[text]));
        table.row([text.to_owned()]);
        page.contents();
        page.heading(text);
        page.answers(&[(text, text.to_owned())]);
        page.folded(text, |page| page.table(&table));
        let html = String::from_utf8(page.files().unwrap().remove(0).content).unwrap();
        assert!(!html.contains("</script>") && !html.contains('\u{1b}'));
        assert_eq!(html.matches(r"&lt;/script&gt;&quot;&amp;\u{1b}").count(), 11);
    }
}
