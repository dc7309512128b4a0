import Statement

/-!
# Sets of cells as 64 bits

The grid is wrapped round an 8 by 8 torus, so every turn, flip and slide permutes the bits and no cell can fall off an
edge. The board has 7 rows and 7 columns, so no two of its cells share a bit.
-/

abbrev Mask := UInt64

/-- A cell of the torus, as the number of its bit: 8 times the row, plus the column. -/
abbrev Spot := Fin 64

def spotOf (cell : Cell) : Spot := Fin.ofNat 64 (cell.1 % 8 * 8 + cell.2 % 8).toNat

@[inline] def single (spot : Spot) : Mask := 1 <<< spot.val.toUInt64

def maskOf : List Cell → Mask
  | [] => 0
  | cell :: cells => single (spotOf cell) ||| maskOf cells

@[inline] def without (m removed : Mask) : Mask := m &&& ~~~removed

@[inline] def within (inner outer : Mask) : Bool := without inner outer == 0

/-! ## Counting and finding bits -/

/-- The number of ones in each 16-bit number. -/
def onesTable : ByteArray :=
  ⟨Array.ofFn (n := 65536) fun number => ((List.range 16).countP number.val.testBit).toUInt8⟩

@[inline] def lowOnes (m : Mask) : Nat := (onesTable.get! m.toUInt16.toNat).toNat

@[inline] def area (m : Mask) : Nat := lowOnes m + lowOnes (m >>> 16) + lowOnes (m >>> 32) + lowOnes (m >>> 48)

/-- Multiplying by a de Bruijn sequence gives each single bit a different number below 64. -/
@[inline] def bitHash (bit : Mask) : Nat := ((bit * 0x03F79D71B4CB0A89) >>> 58).toNat

def spotsByHash : ByteArray :=
  let spotWith (hash : Nat) := (List.finRange 64).findIdx fun spot => bitHash (single spot) == hash
  ⟨((List.range 64).map fun hash => (spotWith hash).toUInt8).toArray⟩

@[inline] def lowestSpot (m : Mask) : Spot := Fin.ofNat 64 (spotsByHash.get! (bitHash (m &&& -m))).toNat

/-- Folds over the spots of a mask, but stops once the result is `done`. A `fuel` of 64 is enough. -/
@[specialize] def foldSpots {α : Type} (done : α → Bool) (add : α → Spot → α) : (fuel : Nat) → Mask → α → α
  | 0, _, result => result
  | fuel + 1, m, result =>
    if m == 0 || done result then result
    else foldSpots done add fuel (without m (m &&& -m)) (add result (lowestSpot m))

/-! ## Slides -/

@[inline] def slideDown (rows : UInt64) (m : Mask) : Mask := m <<< (8 * rows) ||| m >>> (64 - 8 * rows)

@[inline] def slideRight (columns : UInt64) (m : Mask) : Mask :=
  let unwrapped := ((0xFF : Mask) >>> columns) * 0x0101010101010101
  (m &&& unwrapped) <<< columns ||| (m &&& ~~~unwrapped) >>> (8 - columns)

/-- The slide that takes spot 0 to `spot`. -/
@[inline] def slideTo (spot : Spot) (m : Mask) : Mask :=
  let bit := spot.val.toUInt64
  slideDown (bit >>> 3) (slideRight (bit &&& 7) m)

/-- The slide that takes `spot` to spot 0. -/
@[inline] def slideFrom (spot : Spot) (m : Mask) : Mask :=
  let bit := spot.val.toUInt64
  slideDown (-(bit >>> 3) &&& 7) (slideRight (-bit &&& 7) m)

/-- The spots next to the mask's. -/
@[inline] def around (m : Mask) : Mask := slideDown 1 m ||| slideDown 7 m ||| slideRight 1 m ||| slideRight 7 m

/-! ## Turns and flips, which all keep the 7 by 7 square of the board in its place -/

/-- Exchanges the bits of `low` with those `distance` places above them. -/
@[inline] def swapBits (low distance m : Mask) : Mask :=
  (m &&& low) <<< distance ||| (m >>> distance) &&& low ||| m &&& ~~~(low ||| low <<< distance)

/-- Exchanges rows with columns. -/
def flipDiagonal (m : Mask) : Mask :=
  swapBits 0x00000000F0F0F0F0 28 (swapBits 0x0000CCCC0000CCCC 14 (swapBits 0x00AA00AA00AA00AA 7 m))

/-- Sends row `r` to row `6 - r`. -/
def flipRows (m : Mask) : Mask :=
  slideDown 7 (swapBits 0x00000000FFFFFFFF 32 (swapBits 0x0000FFFF0000FFFF 16 (swapBits 0x00FF00FF00FF00FF 8 m)))

/-- Sends column `c` to column `6 - c`. -/
def flipColumns (m : Mask) : Mask :=
  slideRight 7 (swapBits 0x0F0F0F0F0F0F0F0F 4 (swapBits 0x3333333333333333 2 (swapBits 0x5555555555555555 1 m)))

/-- Folds over the eight images of a mask. A list of them would put each on the heap. -/
@[inline] def foldImages {α : Type} (add : α → Mask → α) (start : α) (m : Mask) : α :=
  let addFlips (result : α) (m : Mask) :=
    add (add (add (add result m) (flipRows m)) (flipColumns m)) (flipColumns (flipRows m))
  addFlips (addFlips start m) (flipDiagonal m)

/-- The least of the eight images, after `adjust` has been applied to each. -/
@[inline] def leastImage (adjust : Mask → Mask) (m : Mask) : Mask :=
  foldImages (fun least image => let image := adjust image; if image < least then image else least) (adjust m) m

/-- Where the first row and the first column of a connected shape meet. A wrong answer would only cost time. -/
def corner (m : Mask) : Spot :=
  let rows := m ||| m >>> 4
  let rows := rows ||| rows >>> 2
  let rows := (rows ||| rows >>> 1) &&& 0x0101010101010101
  let columns := m ||| m >>> 32
  let columns := columns ||| columns >>> 16
  let columns := (columns ||| columns >>> 8) &&& 0xFF
  lowestSpot (without rows (slideDown 1 rows)) + lowestSpot (without columns (slideRight 1 columns))

/-- One way to lay a shape, to stand for all of them. -/
def normalForm (m : Mask) : Mask := leastImage (fun image => slideFrom (corner image) image) m
