//! Sheets, as people and spreadsheets save them.

use evenodds::{Format, Job, Result, Scenario};

const GAME: &str = r#""""Show the cards."""
from dataclasses import dataclass
from enum import Enum
from evenodds import sheet

class Suit(Enum):
    DEEP_SEA = 1
    SKY = 2

@dataclass
class Card:
    name: str
    gold_cost: int
    weight: float = 1
    rare: bool = False
    suit: Suit = Suit.SKY

@dataclass
class Player:
    score: int = 0

cards = sheet("cards.csv", Card)

def play(players):
    for card in cards:
        print("card", card.name, card.gold_cost, card.weight, card.rare, card.suit.value, sep="|")
"#;

const CARDS: [&str; 2] = ["Old café|-3|0.25|True|1", "Kite|1200|1.0|False|2"];

fn load(sheet: &[u8]) -> Result<Scenario> {
    Scenario::from_memory("g.py", [("g.py", GAME.as_bytes()), ("cards.csv", sheet)])
}

/// The cards as the game prints them.
fn cards_of(scenario: &Scenario) -> Result<Vec<String>> {
    let replay = Job::replay(scenario, 0).execute()?.render(Format::Table)?;
    let lines = replay.lines().filter_map(|line| line.split_once("card|"));
    Ok(lines.map(|(_, card)| card.into()).collect())
}

#[test]
fn every_way_of_saving_a_sheet_gives_the_same_cards() -> Result<()> {
    let plain = "name,gold_cost,weight,rare,suit\nOld café,-3,0.25,true,DEEP_SEA\nKite,1200,,,\n";
    let sheets = [
        plain,
        "Name, Gold Cost ,WEIGHT,Rare,Suit\r\n Old café ,-3, 0.25,TRUE,Deep sea\r\nKite,1200,1,FALSE,sky",
        "\u{feff}Name,Notes,Suit,Gold-cost,Rare,Weight\nOld café,\"big, \"\"old\"\"\nand odd\",1,\u{2212}3,x,25%\nKite,,,1200.00\n",
        "\n,,,,\nName,Gold cost,Weight,Rare,Suit,,\n\nOld café,-3,.25,yes,Suit.DEEP_SEA,,\n,,,,\nKite,1.2E+03,,no,,,\n,,,,\n",
        ",Name,Gold cost,Weight,Rare,Suit\n,Old café,-3,0.25,1,deep_sea\n,Kite,+1200,,0,\n",
        "Name;Gold cost;Weight;Rare;Suit;Notes, if any\nOld café;-3;0,25;TRUE;Deep sea;a, b\nKite;1200;1,00;;;\n",
        "My cards, second draft\n\nName;Gold cost;Weight;Rare;Suit\nOld café;-3;0,25;TRUE;Deep sea\nKite;1200\n",
        "sep=;\nName;Gold cost;Weight;Rare;Suit\nOld café;-3;0.25;TRUE;Deep sea\nKite;1200\n",
        "Name\tGold cost\tWeight\tRare\tSuit\nOld café\t-3\t0,250\tTRUE\tDeep sea\nKite\t1200\t\t\t\n",
        "\"Name\",\"Gold cost\",\"Weight\",\"Rare\",\"Suit\"\n\"Old café\",\"-3\",\"0,25\",\"TRUE\",\"Deep sea\"\n\"Kite\",\"1200\",\"\",\"\",\"\"\n",
    ];
    for sheet in sheets {
        assert_eq!(cards_of(&load(sheet.as_bytes())?)?, CARDS, "{sheet}");
    }
    let windows_1252: Vec<u8> = plain.chars().map(|c| c as u8).collect();
    let utf_16: Vec<u8> = plain.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [windows_1252, utf_16] {
        assert_eq!(cards_of(&load(&bytes)?)?, CARDS);
    }
    Ok(())
}

#[test]
fn every_number_is_a_key_even_in_an_empty_cell() -> Result<()> {
    let scenario = load(b"Name,Gold cost,Weight\nBig  Kite,4,\n")?
        .set("cards.big_kite.gold_cost", -7)?
        .set("cards.big_kite.weight", 2.5)?;
    assert_eq!(cards_of(&scenario)?, ["Big  Kite|-7|2.5|False|2"]);
    Ok(())
}

#[test]
fn a_fault_is_refused_at_its_cell() {
    let faults = [
        ("", "", "is empty"),
        ("Name,Gold cost\n", "1:1", "no rows"),
        ("Name,Cost\nKite,1", "1:1", "no column headed `gold_cost`"),
        (
            "Name,Gold cost,Wieght\nKite,1,2",
            "1:16",
            "almost the field `weight`",
        ),
        (
            "Name,Gold cost,Rare?\nKite,1,yes",
            "1:16",
            "almost the field `rare`",
        ),
        ("Name,Gold cost,gold_cost\nKite,1,2", "1:16", "two columns"),
        (
            "Name,Gold cost\nKite,1\n\nkite ,2",
            "4:1",
            "two rows are named",
        ),
        ("Name,Gold cost\nKite,1\nTOTAL:,1", "3:1", "sum up"),
        ("Name,Gold cost\n,1", "2:1", "no name"),
        ("Name,Gold cost\nKite,", "2:6", "`Kite` has no `gold_cost`"),
        (
            "Name,Gold cost\n\"Ki\"\"te\",two",
            "2:10",
            "must be a number",
        ),
        ("Name,Gold cost\nKite,1.5", "2:6", "must be a whole number"),
        (
            "Name,Gold cost\nKite,99999999999999999999",
            "2:6",
            "must be a whole number",
        ),
        (
            "Name,Gold cost\nKite,\"1,200\"",
            "2:6",
            "might be in thousands",
        ),
        ("Name;Gold cost\nKite;1.200", "2:6", "might be in thousands"),
        (
            "Name,Gold cost,Weight\nKite,1,0,5",
            "2:10",
            "more cells than there are headings",
        ),
        (
            "Name,Gold cost,Weight\nKite,1,nan",
            "2:8",
            "must be a number",
        ),
        ("Name,Gold cost,Rare\nKite,1,maybe", "2:8", "TRUE or FALSE"),
        (
            "Name,Gold cost,Suit\nKite,1,Skye",
            "2:8",
            "did you mean `SKY`?",
        ),
        (
            "Name,Gold cost,Notes\nKite,1,\"odd\nBall,2,\n",
            "2:8",
            "quotation mark",
        ),
    ];
    for (sheet, place, message) in faults {
        let error = load(sheet.as_bytes()).unwrap_err().to_string();
        let is_placed = place.is_empty() || error.contains(&format!("cards.csv:{place}\n"));
        assert!(is_placed && error.contains(message), "{sheet}\n{error}");
    }
}

#[test]
fn a_changed_sheet_is_written_as_it_was_saved() -> Result<()> {
    for (saved, changed) in [
        (
            "My cards\nname;gold_cost;weight\nKite; 3 ;0,5\nOwl;4;\n",
            "My cards\nname;gold_cost;weight\nKite; 12 ;1,1250\nOwl;4;0,25\n",
        ),
        (
            "name,gold_cost,weight,note\nKite,\"3\",50%,3\nOwl,4,2,\"a, b\"\n",
            "name,gold_cost,weight,note\nKite,\"12\",112.5%,3\nOwl,4,0.25,\"a, b\"\n",
        ),
    ] {
        let scenario = load(saved.as_bytes())?
            .set("cards.kite.gold_cost", 12)?
            .set("cards.kite.weight", 1.125)?
            .set("cards.owl.weight", 0.25)?;
        let job = Job::tune(&scenario.clone().games(100)?, &["max_rounds=5..6"]);
        let files = job
            .goals(&["score < 1"])?
            .execute()?
            .files(Default::default())?;
        let (_, sheet) = files
            .iter()
            .find(|(name, _)| name == "tuned-files/cards.csv")
            .unwrap();
        assert_eq!(String::from_utf8_lossy(sheet), changed);
        assert_eq!(cards_of(&load(sheet)?)?, cards_of(&scenario)?);
    }
    Ok(())
}
