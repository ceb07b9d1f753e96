//! A raptor player in Rust, against three bundled strategies: `cargo run --release --example bot`.

use evenodds::{Decision, Job, Result, Scenario, Strategy};

/// Gathers points until a roll is safe, but races once a rival is well ahead on the track.
struct Watcher {
    patience: u32,
}

impl Watcher {
    fn is_behind(&self, decision: &Decision<'_>) -> Result<bool> {
        let view = decision.view();
        let own = view.player(decision.seat(), "square")?;
        for seat in 1..=decision.feature("players")? as usize {
            if view.player(seat, "playing")? == 1
                && view.player(seat, "square")? > own + self.patience
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

impl Strategy for Watcher {
    fn choose(&self, decision: &Decision<'_>) -> Result<&'static str> {
        Ok(match decision.name() {
            "action" => {
                let offered = decision.options();
                let site_is_near = offered.contains(&"visit")
                    && decision.option_feature("visit", "distance")? <= 3.0;
                let wishes = [
                    "collect",
                    if site_is_near { "visit" } else { "explore" },
                    "visit",
                ];
                wishes
                    .into_iter()
                    .find(|wish| offered.contains(wish))
                    .unwrap_or("wait")
            }
            "roll" => {
                let is_safe = decision.feature("points_to_safer")? == 0.0;
                let rolls =
                    is_safe || decision.feature("exhausted")? == 1.0 || self.is_behind(decision)?;
                if rolls { "yes" } else { "no" }
            }
            "take" => "yes",
            _ => "no",
        })
    }
}

fn main() -> Result<()> {
    let scenario = Scenario::load("raptor")?
        .strategy("watcher", Watcher { patience: 5 })?
        .players(["watcher", "rusher", "balanced", "cautious"])?
        .games(4_000)?
        .rotate(true);
    let result = Job::run(&scenario).execute()?;
    for name in ["watcher", "rusher", "balanced", "cautious"] {
        let wins = result.metric(&format!("win_rate.{name}"))?;
        println!(
            "{name:<9} wins {:.1}% ({:.1} to {:.1})",
            100.0 * wins.value,
            100.0 * wins.low,
            100.0 * wins.high
        );
    }
    Ok(())
}
