use super::quantiles::wilson;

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

/// Events in four independent games a deal are Poisson when rare, so coverage can be summed
/// exactly.
#[test]
fn a_rare_event_in_deals_of_several_games_is_covered() {
    let deals = 100_000.0;
    let games = 4.0 * deals;
    for expected in [2.0, 5.0, 10.0, 20.0, 50.0] {
        let mut chance = f64::exp(-expected);
        let mut coverage = 0.0;
        for events in (0..200).map(f64::from) {
            let rate = events / games;
            let found = wilson(rate, rate * (1.0 - rate) / games, deals);
            if (found.low..=found.high).contains(&(expected / games)) {
                coverage += chance;
            }
            chance *= expected / (events + 1.0);
        }
        assert!(coverage > 0.94, "{expected} events expected: {coverage}");
    }
}
