import Search.Mask

/-!
# Pruning by areas

If pieces tile a region, each lies within one connected part of it. So any choice of parts has the area of some
choice of pieces.
-/

/-- A set of areas, with bit `n` for the area `n`. -/
abbrev Areas := UInt64

/-- The sums of all choices among the sizes. -/
def subsetSums : List Nat → Areas
  | [] => 1
  | size :: sizes => let sums := subsetSums sizes; sums ||| sums <<< size.toUInt64

/-- The sizes that the pieces still to come might have, in falling order. -/
structure Profile where
  sizes : List Nat
  sums : Areas

def Profile.of (sizes : List Nat) : Profile := ⟨sizes, subsetSums sizes⟩

@[inline] def Profile.offers (profile : Profile) (areas : Areas) : Bool := within areas profile.sums

/-- The ways to write `total` as a falling sum of at most `count` sizes from 1 to `largest`. -/
def partitions : (count total largest : Nat) → List (List Nat)
  | _, 0, _ => [[]]
  | 0, _ + 1, _ => []
  | count + 1, total + 1, largest =>
    (List.range' 1 (min (total + 1) largest)).flatMap fun size =>
      (partitions count (total + 1 - size) size).map (size :: ·)

/-- The mask and the cells next to it, within the region. This is quicker than `around`, but right only on the board. -/
@[inline] def spread (region m : Mask) : Mask := (m ||| m <<< 1 ||| m >>> 1 ||| m <<< 8 ||| m >>> 8) &&& region

/-- Grows `part` until no other cell of the region touches it. `neededAreas` checks the result. -/
def flood (region part : Mask) : (fuel : Nat) → Mask
  | 0 => part
  | fuel + 1 =>
    let part := spread region (spread region (spread region part))
    let grown := spread region part
    if grown == part then part else flood region grown fuel

/-- Areas that some of the pieces must add up to, if at most `count` pieces tile the region. With more parts than
pieces it is every area, which no profile offers. -/
def neededAreas : (count : Nat) → (region : Mask) → Areas
  | 0, region => if region == 0 then 1 else ~~~0
  | count + 1, region =>
    let part := region &&& flood region (region &&& -region) 64
    let others := without region part
    if others == 0 || part == 0 || around part &&& others != 0 then 1
    else
      let areas := neededAreas count others
      areas ||| areas <<< (area part).toUInt64
