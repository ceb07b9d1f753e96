/** What `scene` in ../story.rs writes. Cards and difficulties are by lane, and then by position. */
interface IrpsBoard {
  cards: string[][];
  difficulties: number[][];
  characters: string[];
}
