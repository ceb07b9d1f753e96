//! What every game must satisfy, on random rules, tables and strategies, and what a game that is
//! loaded at run time can rely on.

mod engines;
mod generate;
mod loaded_game;
