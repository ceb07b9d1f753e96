//! The functions that compiled code calls in Rust. `support/_rust.py` says what each one does.

macro_rules! calls {
    ($($variant:ident $name:literal,)*) => {
        #[derive(Debug, Clone, Copy)]
        pub(super) enum Call { $($variant),* }

        impl Call {
            pub const ALL: &[Self] = &[$(Self::$variant),*];
            pub const NAMES: &[&str] = &[$($name),*];
        }
    };
}

calls! {
    PlayerCount "player_count",
    MaxRounds "max_rounds",
    WholeSetting "whole_setting",
    FloatSetting "float_setting",
    StrategyOf "strategy_of",
    StrategyNumber "strategy_number",
    DiceChance "dice_chance",
    ObservedRound "observed_round",
    ReportFeature "report_feature",
    ReportWhole "report_whole",
    ReportFloat "report_float",
    ReportWord "report_word",
    ReportNone "report_none",
    ReportText "report_text",
    ReportPrint "report_print",
    OfferNamed "offer_named",
    OfferPass "offer_pass",
    OfferUnnamed "offer_unnamed",
    DescribeOffer "describe_offer",
    Decide "decide",
    EarlierChoice "earlier_choice",
    NewLuck "new_luck",
}
