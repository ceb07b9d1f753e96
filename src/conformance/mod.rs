//! What every game must satisfy, on random rules, tables and strategies.

mod engines;
mod generate;
