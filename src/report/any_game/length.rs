//! The chapter on how long a game lasts, and whether it stays open.

use super::checks::TIES;
use super::leader::Leader;
use crate::report::prelude::*;

pub(super) struct Length {
    /// Among strong players, if the game has rivals and a score.
    leader: Option<Leader>,
}

impl Chapter for Length {
    fn measure(lab: &Lab, survey: &Survey) -> Result<Self> {
        let mut leader = None;
        if survey.has_rivals() {
            leader = Leader::measure(lab, &survey.strong)?;
        }
        Ok(Self { leader })
    }

    fn write(&self, survey: &Survey, draft: &mut Draft) -> String {
        let focus = &survey.focus;
        let lengths = focus.sample().lengths();
        let heading = if focus.get("rounds").value == 0.0 {
            "The game counts no rounds, so it has no length.".into()
        } else if lengths.iter().filter(|&&games| games > 0).count() == 1 {
            format!("Every game lasts {}.", focus.value_in_words(LENGTH))
        } else {
            draft.topic_chart("tail", length_chart(focus));
            length_heading(focus)
        };
        if !survey.has_rivals() {
            return heading;
        }
        draft.text(match &self.leader {
            Some(Leader { score, round, wins }) => format!(
                "The score is `{score}`, and half way is after round {round}. Among strong players, \
                 whoever leads alone then wins {} of games, where a fair share is {}.",
                percent(*wins),
                exact_percent(survey.strong.fair_share())
            ),
            None => "No number of the player both names the winner and has a leader at half way, \
                     so comebacks are not measured."
                .into(),
        });
        if !focus.is_won_by_teams() {
            draft.text(format!(
                "Among {}, {} of games have several winners or none.",
                focus.name,
                focus.value_in_words(TIES)
            ));
        }
        heading
    }
}
