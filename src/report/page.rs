//! `report.html`: one file that needs no network, and the charts that are saved beside it.

use super::Table;
use super::chart::{Chart, NARROW, WIDE};
use super::file::File;
use crate::support::error::Result;
use crate::support::parallel;
use crate::support::text::printable;

pub fn escaped(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

pub const GLOSSARY: &str = "A ply is a move by one side. A node is one position that a program looks at while it thinks, so more \
    nodes a move make a stronger player. Elo is a rating scale: a player 100 points ahead scores about 64%, and one 400 ahead about 91%.";
/// A table with more columns than this becomes a list of cards on a phone.
const PHONE_COLUMNS: usize = 3;

enum Part {
    Markup(String),
    /// Links to the headings that follow.
    Contents,
    Heading(String),
    Figure(Chart),
}

/// Every method takes plain text and escapes it.
pub struct Page {
    title: String,
    source: String,
    parts: Vec<Part>,
}

impl Page {
    pub fn new(title: &str) -> Self {
        Self { title: escaped(title), source: "run.toml and games.jsonl".into(), parts: Vec::new() }
    }

    /// Names what a page that is not a run's was made from.
    pub fn made_from(self, source: &str) -> Self {
        Self { source: escaped(source), ..self }
    }

    pub(super) fn markup(&mut self, markup: String) {
        self.parts.push(Part::Markup(markup));
    }

    pub fn heading(&mut self, text: &str) {
        self.parts.push(Part::Heading(escaped(text)));
    }

    pub fn contents(&mut self) {
        self.parts.push(Part::Contents);
    }

    pub fn subheading(&mut self, text: &str) {
        self.markup(format!("<h3>{}</h3>", escaped(text)));
    }

    pub fn paragraph(&mut self, text: &str) {
        self.markup(format!("<p>{}</p>", escaped(text)));
    }

    pub fn diagram(&mut self, diagram: &super::diagram::Diagram) {
        self.markup(format!("<div class=\"position\">{}</div>", diagram.svg()));
    }

    pub fn note(&mut self, text: &str) {
        self.markup(format!("<p class=\"note\">{}</p>", escaped(text)));
    }

    pub fn warnings(&mut self, warnings: &[String]) {
        warnings.iter().for_each(|text| self.markup(format!("<p class=\"warning\">{}</p>", escaped(text))));
    }

    pub fn list(&mut self, items: impl IntoIterator<Item = String>) {
        let items: String = items.into_iter().map(|item| format!("<li>{}</li>", escaped(&item))).collect();
        if !items.is_empty() {
            self.markup(format!("<ul>{items}</ul>"));
        }
    }

    /// Questions in bold, each followed by its answer.
    pub fn answers(&mut self, answers: &[(impl AsRef<str>, String)]) {
        let item = |question: &str, answer: &str| {
            format!("<li><strong>{}</strong> {}</li>", escaped(question), escaped(answer))
        };
        if !answers.is_empty() {
            let items: String = answers.iter().map(|(question, answer)| item(question.as_ref(), answer)).collect();
            self.markup(format!("<ul class=\"answers\">{items}</ul>"));
        }
    }

    pub fn table(&mut self, table: &Table) {
        let row = |tag: &str, cells: &[String]| {
            let cell = |((text, &is_figure), heading): ((&String, &bool), &String)| {
                let label = if tag == "td" { format!(" data-label=\"{}\"", escaped(heading)) } else { String::new() };
                let text = match escaped(text).split_once(" (").filter(|_| is_figure) {
                    // A phone puts an interval under its figure.
                    Some((figure, range)) => format!("{figure} <small>({range}</small>"),
                    None => escaped(text),
                };
                format!("<{tag}{}{label}>{text}</{tag}>", if is_figure { " class=\"figure\"" } else { "" })
            };
            format!(
                "<tr>{}</tr>\n",
                cells.iter().zip(&table.numeric).zip(&table.headings).map(cell).collect::<String>()
            )
        };
        let body: String = table.rows.iter().map(|cells| row("td", cells)).collect();
        let class = if table.headings.len() > PHONE_COLUMNS { " class=\"cards\"" } else { "" };
        self.markup(format!(
            "<div class=\"scroll\"><table{class}><thead>{}</thead><tbody>{body}</tbody></table></div>",
            row("th", &table.headings)
        ));
    }

    /// Puts what `fill` adds behind a line that opens it.
    pub fn folded(&mut self, summary: &str, fill: impl FnOnce(&mut Self)) {
        self.markup(format!("<details><summary>{}</summary>", escaped(summary)));
        fill(self);
        self.markup("</details>".into());
    }

    pub fn figure(&mut self, chart: Chart) {
        self.parts.push(Part::Figure(chart));
    }

    fn links_after(&self, place: usize) -> String {
        let link = |(place, part): (usize, &Part)| match part {
            Part::Heading(text) => format!("<a href=\"#part-{place}\">{text}</a>"),
            _ => String::new(),
        };
        format!(
            "<nav aria-label=\"On this page\">{}</nav>",
            self.parts.iter().enumerate().skip(place).map(link).collect::<String>()
        )
    }

    /// The charts, then the page.
    pub fn files(self) -> Result<Vec<File>> {
        let render = |(place, part): (usize, &Part)| match part {
            Part::Markup(markup) => Ok((markup.clone(), Vec::new())),
            Part::Contents => Ok((self.links_after(place), Vec::new())),
            Part::Heading(text) => Ok((format!("<h2 id=\"part-{place}\">{text}</h2>"), Vec::new())),
            Part::Figure(chart) => {
                // A phone gets a layout of its own, since shrinking the wide one makes its text too small.
                let (label, wide, narrow) = (escaped(&chart.title), chart.svg(WIDE)?, chart.svg(NARROW)?);
                let figure = format!(
                    "<figure aria-label=\"{label}\"><div class=\"wide\">{wide}</div><div class=\"narrow\">{narrow}</div></figure>"
                );
                let name = |kind| format!("charts/{}.{kind}", chart.file);
                Ok((figure, vec![File::new(name("svg"), wide), File::new(name("png"), chart.png()?)]))
            }
        };
        let rendered = parallel::tabulate(self.parts.len(), |index| render((index, &self.parts[index])))?;
        let (markup, charts): (Vec<String>, Vec<Vec<File>>) = rendered.into_iter().unzip();
        let body = markup.join("\n");
        let (title, source, style) = (
            self.title,
            self.source,
            concat!(include_str!("theme.css"), include_str!("page.css"), include_str!("board.css")),
        );
        let html = format!(
            "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <title>{title}</title>\n<style>\n{style}</style>\n</head>\n<body>\n<main>\n<h1>{title}</h1>\n{body}\n</main>\n\
             <footer>Made by draughtslab {} from {source}.</footer>\n</body>\n</html>\n",
            env!("CARGO_PKG_VERSION")
        );
        Ok(charts.into_iter().flatten().chain([File::new("report.html", html)]).collect())
    }
}
