//! The quantities that several parts of the report on irps talk about.

use crate::report::prelude::*;

pub(super) const CHARACTER_GAP: NamedQuantity =
    NamedQuantity::gap("character_gap", "gap between characters");
pub(super) const COMEBACKS: NamedQuantity =
    NamedQuantity::rate("comeback_rate", "share of games won from behind");
pub(super) const DUELS: NamedQuantity = NamedQuantity::count("duels", "fighting in a game", "duel");
pub(super) const LOTS: NamedQuantity =
    NamedQuantity::rate("lot_rate", "share of games settled by lot");

/// The strategy that stands for strong play.
pub(super) const EXPERT: &str = "expert";
