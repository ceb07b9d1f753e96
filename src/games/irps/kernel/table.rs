//! What a block of games needs in order to play. The steps of a game are its methods, in the files
//! beside this one.

use std::sync::Arc;

use fearless_simd::Simd;
use fearless_simd::prelude::SimdMask;

use super::policy::SeatPolicy;
use super::solve::Workings;
use crate::games::irps::tables::Tables;
use crate::script::{MAX_OPTIONS, Scratch};
use crate::vector::Mask;

pub(super) struct KernelTable<'a, S: Simd> {
    pub simd: S,
    pub tables: &'a Tables,
    /// By seat.
    pub policies: &'a [Arc<SeatPolicy>],
    pub all_offered: [Mask<S>; MAX_OPTIONS],
    pub scratch: Scratch,
    pub workings: Option<Box<Workings>>,
}

impl<'a, S: Simd> KernelTable<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, tables: &'a Tables, policies: &'a [Arc<SeatPolicy>]) -> Self {
        let all_offered = [Mask::splat(simd, true); MAX_OPTIONS];
        Self {
            simd,
            tables,
            policies,
            all_offered,
            scratch: Scratch::default(),
            workings: None,
        }
    }
}
