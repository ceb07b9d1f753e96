//! The public face of the layers below. What is public here is promised.

mod document;
mod job;
mod scenario;

pub use document::{Document, Estimate};
pub use job::Job;
pub use scenario::Scenario;
