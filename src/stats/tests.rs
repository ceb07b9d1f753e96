use super::wilson;

/// The examples in Newcombe (1998), "Two-sided confidence intervals for the single proportion".
#[test]
fn wilson_s_interval_has_its_published_values() {
    for (hits, trials, low, high) in [
        (81.0, 263.0, 0.2553, 0.3662),
        (15.0, 148.0, 0.0624, 0.1605),
        (0.0, 20.0, 0.0, 0.1611),
        (1.0, 29.0, 0.0061, 0.1718),
    ] {
        let rate = hits / trials;
        let found = wilson(rate, rate * (1.0 - rate) / trials, trials);
        assert!((found.low - low).abs() < 5e-5 && (found.high - high).abs() < 5e-5, "{hits} of {trials}: {found:?}");
    }
}
