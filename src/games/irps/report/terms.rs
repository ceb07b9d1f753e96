//! What several sections of this report share.

use crate::report::prelude::*;

pub(super) const CHARACTER_GAP: Headline = Headline::new("character_gap", "the gap between characters", "");
pub(super) const COMEBACKS: Headline = Headline::new("comeback_rate", "the share of games won from behind", "");
pub(super) const DUELS: Headline = Headline::new("duels", "the fighting in a game", " duels");
