//! What a block of games needs in order to play. The steps of a game are its methods, in the files beside this one.

use std::sync::Arc;

use fearless_simd::Simd;

use super::policy::Policy;
use super::solve::Workings;
use crate::games::irps::tables::Tables;
use crate::script::Scratch;

pub(super) struct Table<'a, S: Simd> {
    pub simd: S,
    pub tables: &'a Tables,
    /// By seat.
    pub policies: &'a [Arc<Policy>],
    pub scratch: Scratch,
    pub workings: Option<Box<Workings>>,
}
