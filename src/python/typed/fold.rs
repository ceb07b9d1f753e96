//! Works out an operation whose inputs are constants.

use super::{Binary, Operand, Operation, Relation, Unary};

impl Operation {
    /// The operand that the operation gives for these inputs, if that is known without running it.
    pub fn fold(self, inputs: &[Operand]) -> Option<Operand> {
        use Operand::{Float, Whole};
        match (self, inputs) {
            (Self::Select, &[Whole(test), then, otherwise]) => {
                Some(if test == 0 { otherwise } else { then })
            }
            (Self::Binary(binary), &[Whole(left), Whole(right)]) => {
                wrapping(binary, left, right).map(Whole)
            }
            (Self::Checked(binary), &[Whole(left), Whole(right)]) => {
                checked(binary, left, right).map(Whole)
            }
            (Self::Binary(binary) | Self::Checked(binary), &[left, right]) => {
                with_neutral_operand(binary, left, right)
            }
            (Self::Compare(relation), &[Whole(left), Whole(right)]) => {
                let holds = match relation {
                    Relation::Below => left.cast_unsigned() < right.cast_unsigned(),
                    _ => holds(relation, left, right),
                };
                Some(Whole(holds.into()))
            }
            (Self::Compare(relation), &[Float(left), Float(right)]) => {
                let holds = holds(relation, f64::from_bits(left), f64::from_bits(right));
                Some(Whole(holds.into()))
            }
            (Self::Unary(Unary::ToFloat), &[Whole(whole)]) => Some(Operand::float(whole as f64)),
            (Self::Unary(Unary::Negate), &[Float(bits)]) => {
                Some(Operand::float(-f64::from_bits(bits)))
            }
            _ => None,
        }
    }
}

fn wrapping(binary: Binary, left: i64, right: i64) -> Option<i64> {
    Some(match binary {
        Binary::Add => left.wrapping_add(right),
        Binary::Subtract => left.wrapping_sub(right),
        Binary::Multiply => left.wrapping_mul(right),
        Binary::And => left & right,
        Binary::Or => left | right,
        Binary::Xor => left ^ right,
        Binary::ShiftLeft => left.wrapping_shl(right as u32),
        Binary::ShiftRight => left.wrapping_shr(right as u32),
        _ => return None,
    })
}

fn checked(binary: Binary, left: i64, right: i64) -> Option<i64> {
    match binary {
        Binary::Add => left.checked_add(right),
        Binary::Subtract => left.checked_sub(right),
        _ => left.checked_mul(right),
    }
}

/// The result, if one operand leaves the other as it is.
fn with_neutral_operand(binary: Binary, left: Operand, right: Operand) -> Option<Operand> {
    use Operand::Whole;
    match (binary, left, right) {
        (Binary::Add | Binary::Or, Whole(0), other)
        | (Binary::Add | Binary::Or | Binary::Subtract, other, Whole(0))
        | (Binary::Multiply, Whole(1), other)
        | (Binary::Multiply, other, Whole(1)) => Some(other),
        (Binary::And | Binary::Multiply, Whole(0), _)
        | (Binary::And | Binary::Multiply, _, Whole(0)) => Some(Whole(0)),
        _ => None,
    }
}

fn holds<T: PartialOrd>(relation: Relation, left: T, right: T) -> bool {
    match relation {
        Relation::Equal => left == right,
        Relation::Unequal => left != right,
        Relation::Less | Relation::Below => left < right,
        Relation::AtMost => left <= right,
    }
}
