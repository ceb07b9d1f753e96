use super::tables::Tables as R;
use crate::{
    error::Result,
    games::{Games, Stop},
    script::Program,
    stats::Rows,
};
use fearless_simd::Level;
pub(super) struct Kernel;
impl Kernel {
    pub fn new(_: &R, _: &[Vec<Program>]) -> Self {
        Self
    }
    pub fn play(&self, _: &R, _: Level, _: &Games, _: &mut Rows, _: &Stop) -> Result<()> {
        unreachable!()
    }
    pub fn play_out(&self, _: &R, _: Level, _: &[super::play::Game<'_>], _: &Stop) -> Result<Vec<u8>> {
        unreachable!()
    }
}
