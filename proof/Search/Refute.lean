import Search.BuildTable

/-!
# The search

A set's pieces are chosen largest first, and the first is its *leader*. The search keeps the views of some dates, and
the *live* profiles: those that could fill some rest of each date. A branch is refuted when no profile is live.
-/

/-- The order in which pieces are chosen. -/
@[inline] def Shape.mayPrecede (a b : Shape) : Bool := b.size < a.size || b.size == a.size && b.rank ≤ a.rank

def Table.isEmpty : Table → Bool
  | empty => true
  | node .. => false

/-- Whether `test` holds of the `wanted` shapes of at most `largest` cells. Where a shape has no room on one of the
dates, it is skipped with all that grow from it. `test` is given the dates, narrowed by all but the pending cells. -/
@[specialize] def Table.allFitting (largest : Nat) (wanted : Shape → Bool)
    (test : Shape → (pending : List Spot) → List Views → Bool) (parent : Shape) (dates : List Views) : Table → Bool
  | empty => true
  | node cell rank children siblings =>
    let shape := parent.grow cell rank
    -- Most shapes are leaves, where narrowing would cost more than it saves.
    (if largest ≤ shape.size || children.isEmpty then !wanted shape || test shape [cell] dates
    else
      match narrowDates cell dates with
      | none => true
      | some dates => (!wanted shape || test shape [] dates) && children.allFitting largest wanted test shape dates)
    && siblings.allFitting largest wanted test parent dates

def largestNextSize : List Profile → Nat
  | [] => 0
  | profile :: profiles => max (profile.sizes.headD 0) (largestNextSize profiles)

/-- For each size up to `largest`, what follows it in the profiles that begin with it. -/
def byNextSize (largest : Nat) (profiles : List Profile) : Array (List Profile) :=
  Array.ofFn (n := largest + 1) fun size =>
    (profiles.filter (·.sizes.head? == some size.val)).map fun profile => .of profile.sizes.tail

/-- How many dates are narrowed while a shape grows. More would skip more shapes, but make each dearer. -/
def narrowedDates : Nat := 3

/-- To forget dates loses no set, so a piece is first laid on a few dates, and only the tightest are kept. If that
refutes nothing, all are used. Each pair is (laid, kept). The numbers were the quickest on a sample of the run. -/
def attempts (dates : List Views) : List (Nat × Nat) :=
  [if dates.length > 48 then (366, 48) else (12, 12), (366, 366)]

/-- True only if no `count` or fewer of the table's shapes, led by a `wanted` one and with one of the profiles, tile a
rest of each date. -/
def Table.refutes (table : Table) : (count : Nat) → (wanted : Shape → Bool) → List Profile → List Views → Bool
  | 0, _, profiles, _ => profiles.isEmpty
  | count + 1, wanted, profiles, dates =>
    let largest := largestNextSize profiles
    let following := byNextSize largest profiles
    let firstDates := dates.take narrowedDates
    let otherDates := dates.drop narrowedDates
    profiles.all (!·.sizes.isEmpty) &&
      table.allFitting largest wanted (parent := .empty) (dates := firstDates) fun shape pending narrowed =>
        let live := stillLive count shape.mask pending narrowed (following.getD shape.size [])
        let live := stillLive count shape.mask shape.cells otherDates live
        live.isEmpty || (attempts dates).any fun (laid, kept) =>
          let rests := tightestFirst ((dates.take laid).map (·.lay count shape.mask shape.cells live))
          table.refutes count shape.mayPrecede live ((rests.take kept).map distinctViews)

/-- The search for `count` or fewer pieces, whose leader is `wanted` and has at most `largest` cells. -/
def Table.refutesLeaders (table : Table) (count largest : Nat) (wanted : Shape → Bool) : Bool :=
  table.refutes count wanted ((partitions count 41 largest).map .of) freshDates

/-- Checks the table, and refutes every leader of `smallest` to `largest` cells. -/
def Table.refutesSizes (table : Table) (count smallest largest : Nat) : Bool :=
  table.isComplete largest && table.refutesLeaders count largest (smallest ≤ ·.size)
