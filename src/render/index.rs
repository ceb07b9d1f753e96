//! The page that sets several reports side by side.

use maud::{Markup, html};

use super::html::{grade, prose, whole_page};
use crate::document::Document;

/// In the page's head. It tells the page from a user's own file of that name.
const GENERATOR: &str = "evenodds index of reports";

/// Each report comes with the name of its folder, which is safe in a link.
pub(crate) fn index_page(reports: &[(&Document, &str)]) -> String {
    let row = |label: &str, cell: &dyn Fn(&Document) -> Markup| {
        html! { tr { th scope="row" { (label) } @for (report, _) in reports { td { (cell(report)) } } } }
    };
    let areas = reports.iter().map(|(report, _)| &report.grades).max_by_key(|grades| grades.len());
    let body = html! {
        header { h1 { "Balance reports" } p.subtitle { "Each title leads to the whole report." } }
        div.scroll.index tabindex="0" {
            table {
                thead { tr { td {} @for (report, folder) in reports { th { a href=(link(folder)) { (prose(&report.title)) } } } } }
                tbody {
                    (row("Scenario", &|report| prose(&report.subtitle)))
                    @for (index, first) in areas.into_iter().flatten().enumerate() {
                        (row(first.area, &|report| report.grades.get(index).map(grade).unwrap_or_default()))
                    }
                    (row("Findings", &|report| html! { ol { @for finding in &report.findings { li { (prose(&finding.text)) } } } }))
                    (row("Edition", &|report| prose(&report.proposal)))
                }
            }
        }
    };
    whole_page("Balance reports", html! { meta name="generator" content=(GENERATOR); }, body)
}

pub(crate) fn is_index_page(text: &str) -> bool {
    text.contains(&format!("content=\"{GENERATOR}\""))
}

pub(crate) fn index_links_to(text: &str, folder: &str) -> bool {
    text.contains(&format!("href=\"{}\"", link(folder)))
}

fn link(folder: &str) -> String {
    format!("{folder}/index.html")
}
