//! The page that sets several reports side by side.

use maud::{Markup, html};

use super::html::{grade, prose, whole_page};
use crate::document::{Document, Grade};
use crate::hash::Hasher;

/// Release 0.2.0 and earlier put this in the head of the page, and wrote no hash.
const OLD_MARK: &str = r#"content="evenodds index of reports""#;
/// Starts the last line, which holds the hash of all before it.
const SEAL: &str = "\n<!-- evenodds ";

/// Each report comes with the name of its folder, which is safe in a link.
pub(crate) fn index_page(reports: &[(&Document, &str)]) -> String {
    let row = |label: &str, cell: &dyn Fn(&Document) -> Markup| {
        html! {
            tr { th scope="row" { (label) } @for (report, _) in reports { td { (cell(report)) } } }
        }
    };
    let areas = reports
        .iter()
        .map(|(report, _)| &report.grades)
        .max_by_key(|grades| grades.len());
    let body = html! {
        header { h1 { "Balance reports" } p.subtitle { "Each title leads to the whole report." } }
        div.scroll.index tabindex="0" {
            table {
                thead {
                    tr {
                        td {} @for (report, folder) in reports {
                            th { a href=(link(folder)) { (prose(&report.title)) } }
                        }
                    }
                }
                tbody {
                    (row("Scenario", &|report| prose(&report.subtitle)))
                    @for (index, first) in areas.into_iter().flatten().enumerate() {
                        (row(first.area, &|report| report.grades.get(index).map(titled_grade).unwrap_or_default()))
                    }
                    (row("Findings", &|report| html! {
                        ol { @for finding in &report.findings { li { (prose(&finding.text)) } } }
                    }))
                    (row("Edition", &|report| prose(&report.proposal)))
                }
            }
        }
    };
    sealed(&whole_page("Balance reports", body))
}

/// The row is named after the area, so each grade says itself what its figure is about.
fn titled_grade(shown: &Grade) -> Markup {
    html! { @if shown.title != shown.area { b { (shown.title) } } (grade(shown)) }
}

/// Whether `text` is an index page that nobody has edited.
pub(crate) fn is_index_page(text: &str) -> bool {
    text.contains(OLD_MARK)
        || text
            .rsplit_once(SEAL)
            .is_some_and(|(page, _)| sealed(page) == text)
}

fn sealed(page: &str) -> String {
    let mut hasher = Hasher::new();
    hasher.add(page.as_bytes());
    format!("{page}{SEAL}{} -->\n", hasher.text())
}

pub(crate) fn index_links_to(text: &str, folder: &str) -> bool {
    text.contains(&format!("href=\"{}\"", link(folder)))
}

fn link(folder: &str) -> String {
    format!("{folder}/index.html")
}
