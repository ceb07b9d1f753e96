//! One decision that compiled code puts to Rust.

use std::cell::{Cell, RefCell};

use super::constants::Calculator;
use crate::model::{DecisionPoint, Observation};
use crate::python::HostCall;
use crate::script::OptionSet;

/// The position of `read` among the arguments of `decide`.
const READ_ARGUMENT: usize = 4;

/// The options of the coming choice.
#[derive(Default)]
pub(super) struct Offers {
    /// The index of each option's name.
    pub names: Vec<usize>,
    /// The words in which a replay tells of each option. It is empty unless a story is told.
    pub descriptions: Vec<String>,
}

pub(super) struct Question<'a, 'call, 'table> {
    pub point: DecisionPoint,
    pub offers: &'a Offers,
    call: RefCell<&'a mut HostCall<'call>>,
    calculator: RefCell<&'a mut Calculator<'table>>,
    /// The feature whose reading failed, if one did. The game then ends with that failure.
    failed_feature: Cell<Option<usize>>,
}

impl<'a, 'call, 'table> Question<'a, 'call, 'table> {
    /// `call` is a call of `decide`. A yes/no decision has no `offers`.
    pub fn new(
        call: &'a mut HostCall<'call>,
        offers: &'a Offers,
        calculator: &'a mut Calculator<'table>,
    ) -> Self {
        let point = DecisionPoint {
            decision: call.whole(0) as usize,
            seat: call.whole(1) as usize,
            round: call.whole(2) as u32,
            moment: call.whole(3) as u32,
            offered: OptionSet::from_iter(0..offers.names.len().max(2)),
        };
        Self {
            point,
            offers,
            call: RefCell::new(call),
            calculator: RefCell::new(calculator),
            failed_feature: Cell::new(None),
        }
    }

    pub fn failed_feature(&self) -> Option<usize> {
        self.failed_feature.get()
    }
}

impl Observation for Question<'_, '_, '_> {
    fn feature(&self, feature: usize, option: usize) -> f64 {
        if self.failed_feature.get().is_some() {
            return f64::NAN;
        }
        let mut calculator = self.calculator.borrow_mut();
        let value = self.call.borrow_mut().call_back(
            READ_ARGUMENT,
            feature as i64,
            option as i64,
            *calculator,
        );
        if value.is_none() {
            self.failed_feature.set(Some(feature));
        }
        value.unwrap_or(f64::NAN)
    }

    fn name_of_option(&self, option: usize) -> usize {
        self.offers.names.get(option).copied().unwrap_or(option)
    }

    /// A game file gives its strategies features alone.
    fn facts(&self, _seat: usize) -> Vec<(&str, u32)> {
        Vec::new()
    }
}
