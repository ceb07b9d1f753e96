//! Searches among noisy candidates. This layer knows no game.
