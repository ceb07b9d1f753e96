//! What a command wants to know of each group of cells.

use super::axes::CellKey;
use super::effort::{WantedMetrics, precision_target_margins, precision_target_rates};
use crate::engine::{Design, RowSink};
use crate::error::Result;
use crate::stats::{Figure, Figures, Margin, Tally};

/// Says what a study counts, and what it keeps beyond the cells. A group is named by the key of
/// its first cell, and its design has one variant for each of its cells.
pub(crate) trait Probe: Sync {
    /// What is kept of each group that has been played.
    type Reading: Send;

    /// Tells a group's design what to count. The study adds what the goals need.
    fn track(&self, group: CellKey, design: &mut Design) -> Result<()>;

    fn read(&self, group: PlayedGroup) -> Self::Reading;

    /// The half-widths of the intervals that must all be within the target precision before a group
    /// stops playing.
    fn margins(&self, _group: CellKey, design: &Design, tally: &Tally) -> Vec<Margin> {
        let is_paired = design.samples(tally).count() > 1;
        let mut margins = Vec::new();
        for sample in design.samples(tally) {
            if is_paired {
                for name in precision_target_rates(&sample) {
                    margins.push(Margin::new(
                        format!("the change in `{name}`"),
                        sample.change(&name),
                    ));
                }
            }
            margins.extend(precision_target_margins(&sample));
        }
        margins
    }

    /// The figures that sum up a group, for progress reports and for its table's summary. For a
    /// group of one cell they are that cell's metrics. Otherwise they are each metric's change from
    /// the first version to the second.
    fn figures(&self, _group: CellKey, design: &Design, tally: &Tally) -> Figures {
        let Figures(mut figures) = design.sample(tally, 0).figures();
        if let Some(second) = design.samples(tally).nth(1) {
            figures.retain(|figure| second.row_schema().metric(&figure.name).is_some());
            for Figure {
                name,
                unit,
                estimate,
                ..
            } in &mut figures
            {
                *unit = unit.difference_unit();
                *estimate = second.change(name);
            }
        }
        Figures(figures)
    }

    /// An optional callback that receives the rows of a group's games, in the order of the deals.
    fn row_sink<'a>(&'a self, _design: &'a Design) -> Option<Box<RowSink<'a>>> {
        None
    }
}

/// All that is known of a group whose games have been counted.
pub(crate) struct PlayedGroup {
    pub key: CellKey,
    /// The designs that were played: usually one, but one for each training if adapting players
    /// learned different values in different trainings. All count the same metrics, so any of the
    /// designs can be used to read `tally`.
    pub designs: Vec<Design>,
    pub tally: Tally,
}

/// The plainest probe: it counts some metrics, and keeps only the cells.
impl Probe for WantedMetrics {
    type Reading = ();

    fn track(&self, _: CellKey, design: &mut Design) -> Result<()> {
        self.track(design);
        Ok(())
    }

    fn read(&self, _: PlayedGroup) {}
}
