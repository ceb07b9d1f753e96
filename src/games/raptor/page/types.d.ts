/** What ../scene.rs writes. */
interface RaptorBoard {
  /** North first, a symbol for each square. */
  rows: string[];
  squares: number;
  explorers: { fate: string; limit: number }[];
}
