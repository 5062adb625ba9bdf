//! Guards: conditions over the variables of a [`System`](super::System).
//!
//! A guard is a slice of nodes in prefix order, and holds when each of its top-level parts does.

use oqf::Comparison;

use super::Var;

/// The whole numbers from `lo` to `hi`, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Range {
    pub lo: i64,
    pub hi: i64,
}

impl Range {
    pub const ALL: Range = Range::new(i64::MIN, i64::MAX);

    pub const fn new(lo: i64, hi: i64) -> Self {
        Self { lo, hi }
    }

    pub const fn only(value: i64) -> Self {
        Self::new(value, value)
    }

    pub const fn from(lo: i64) -> Self {
        Self::new(lo, i64::MAX)
    }

    #[inline(always)]
    pub fn contains(self, value: i64) -> bool {
        self.lo <= value && value <= self.hi
    }

    #[inline(always)]
    pub fn overlaps(self, other: Range) -> bool {
        self.lo <= other.hi && other.lo <= self.hi
    }

    pub fn hull(self, other: Range) -> Range {
        Range::new(self.lo.min(other.lo), self.hi.max(other.hi))
    }
}

/// A variable is inside a range, or outside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Test {
    pub var: Var,
    pub range: Range,
    pub inside: bool,
}

impl Test {
    pub fn within(var: Var, range: Range) -> Self {
        let inside = true;
        Self { var, range, inside }
    }

    pub fn is(var: Var, value: i64) -> Self {
        Self::within(var, Range::only(value))
    }

    #[inline(always)]
    pub fn negated(self) -> Self {
        let inside = !self.inside;
        Self { inside, ..self }
    }

    #[inline(always)]
    pub fn passes(self, value: i64) -> bool {
        self.range.contains(value) == self.inside
    }

    /// Whether some of the values pass.
    #[inline(always)]
    pub fn meets(self, values: Range) -> bool {
        if self.inside {
            self.range.overlaps(values)
        } else {
            values.lo < self.range.lo || self.range.hi < values.hi
        }
    }

    /// The least and the greatest of the values that pass.
    pub fn narrow(self, values: Range) -> Option<Range> {
        let (Range { lo, hi }, own) = (values, self.range);
        self.meets(values).then(|| match self.inside {
            true => Range::new(lo.max(own.lo), hi.min(own.hi)),
            false => Range::new(
                if self.passes(lo) { lo } else { own.hi + 1 },
                if self.passes(hi) { hi } else { own.lo - 1 },
            ),
        })
    }

    /// The values at which the answer differs from that for the value before.
    pub fn edges(self) -> impl Iterator<Item = i64> {
        let first = Some(self.range.lo).filter(|&lo| lo > i64::MIN);
        first.into_iter().chain(self.range.hi.checked_add(1))
    }
}

/// Two variables, compared with each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pair {
    pub op: Comparison,
    pub sides: [Var; 2],
    pub negated: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Test(Test),
    Pair(Pair),
    /// At least `need` of the `parts` that the next `size` nodes make up. This covers `and` and `or`.
    AtLeast {
        need: u32,
        parts: u32,
        size: u32,
    },
}

pub type Guard = [Node];

impl Node {
    pub const FALSE: Node = Node::AtLeast {
        need: 1,
        parts: 0,
        size: 0,
    };

    #[inline(always)]
    fn len(&self) -> usize {
        match self {
            Node::AtLeast { size, .. } => 1 + *size as usize,
            _ => 1,
        }
    }

    /// The opposite of a guard's node, given that those under it are negated too.
    pub fn negated(self) -> Node {
        match self {
            Node::Test(test) => Node::Test(test.negated()),
            Node::Pair(pair) => Node::Pair(Pair {
                negated: !pair.negated,
                ..pair
            }),
            Node::AtLeast { need, parts, size } => Node::AtLeast {
                need: parts + 1 - need,
                parts,
                size,
            },
        }
    }
}

/// The top-level parts of a guard. Each is a guard of one part.
pub struct Parts<'g>(&'g Guard);

impl<'g> Iterator for Parts<'g> {
    type Item = &'g Guard;

    #[inline(always)]
    fn next(&mut self) -> Option<&'g Guard> {
        let [first, ..] = self.0 else { return None };
        let (part, rest) = self.0.split_at(first.len());
        self.0 = rest;
        Some(part)
    }
}

#[inline(always)]
pub fn parts(guard: &Guard) -> Parts<'_> {
    Parts(guard)
}

/// Every test in a guard, however deep.
pub fn tests(guard: &Guard) -> impl Iterator<Item = Test> {
    guard.iter().filter_map(|node| match node {
        Node::Test(test) => Some(*test),
        _ => None,
    })
}

/// The tests without which a guard cannot hold.
pub fn required(guard: &Guard) -> impl Iterator<Item = Test> {
    parts(guard).filter_map(|part| match part {
        [Node::Test(test)] => Some(*test),
        _ => None,
    })
}

/// Calls `visit` with the variable of each test, and both of each pair.
pub fn each_var(guard: &Guard, mut visit: impl FnMut(Var)) {
    for node in guard {
        match node {
            Node::Test(test) => visit(test.var),
            Node::Pair(pair) => pair.sides.into_iter().for_each(&mut visit),
            Node::AtLeast { .. } => {}
        }
    }
}

/// Whether a guard holds, given the truth of each test and pair.
pub fn holds(guard: &Guard, leaf: &mut impl FnMut(&Node) -> bool) -> bool {
    for part in parts(guard) {
        if !part_holds(part, leaf) {
            return false;
        }
    }
    true
}

#[inline]
fn part_holds(part: &Guard, leaf: &mut impl FnMut(&Node) -> bool) -> bool {
    let Node::AtLeast {
        mut need,
        parts: mut left,
        ..
    } = part[0]
    else {
        return leaf(&part[0]);
    };
    for part in parts(&part[1..]) {
        if need == 0 || left < need {
            break;
        }
        need -= u32::from(part_holds(part, leaf));
        left -= 1;
    }
    need == 0
}

/// Writes a guard at the end of a list of nodes, and folds constants away as it goes.
///
/// Each method that adds a part returns its truth if that is constant, and then adds no node.
pub struct Writer<'n>(pub &'n mut Vec<Node>);

impl Writer<'_> {
    pub fn node(&mut self, node: Node) -> Option<bool> {
        self.0.push(node);
        None
    }

    /// At least `need` of `items`, each of which `write` adds as one part.
    pub fn at_least<T>(
        &mut self,
        need: usize,
        items: impl IntoIterator<Item = T>,
        write: &mut impl FnMut(&mut Self, T) -> Option<bool>,
    ) -> Option<bool> {
        let (start, mut need, mut parts) = (self.0.len(), need, 0);
        self.0.push(Node::FALSE);
        for item in items {
            match write(self, item) {
                Some(truth) => need = need.saturating_sub(truth.into()),
                None => parts += 1,
            }
        }
        if need == 0 || need > parts {
            self.0.truncate(start);
            return Some(need == 0);
        }
        if parts == 1 {
            self.0.remove(start);
        } else {
            let (need, parts, size) = (need as u32, parts as u32, self.0.len() - start - 1);
            let size = size as u32;
            self.0[start] = Node::AtLeast { need, parts, size };
        }
        None
    }

    /// Copies one part of a guard, with each test and pair as `leaf` writes it.
    pub fn part(
        &mut self,
        part: &Guard,
        leaf: &mut impl FnMut(&mut Self, &Node) -> Option<bool>,
    ) -> Option<bool> {
        match part[0] {
            Node::AtLeast { need, .. } => {
                self.at_least(need as usize, parts(&part[1..]), &mut |out, part| {
                    out.part(part, leaf)
                })
            }
            _ => leaf(self, &part[0]),
        }
    }

    /// Adds a top-level part. An `and` is opened up, so that its parts count as [`required`].
    pub fn conjunct(&mut self, write: impl FnOnce(&mut Self) -> Option<bool>) {
        let mut at = self.0.len();
        if write(self) == Some(false) {
            self.0.push(Node::FALSE);
        }
        if self.0.len() <= at + 1 {
            return;
        }
        let mut kept = at;
        while at < self.0.len() {
            let node = self.0[at];
            if !matches!(node, Node::AtLeast { need, parts, .. } if need == parts) {
                self.0.copy_within(at..at + node.len(), kept);
                kept += node.len();
                at += node.len() - 1;
            }
            at += 1;
        }
        self.0.truncate(kept);
    }

    /// Copies a whole guard, with each test and pair as `leaf` writes it.
    pub fn guard(
        &mut self,
        guard: &Guard,
        leaf: &mut impl FnMut(&mut Self, &Node) -> Option<bool>,
    ) {
        for part in parts(guard) {
            self.conjunct(|out| out.part(part, leaf));
        }
    }

    /// Adds the opposite of a guard.
    pub fn negation(&mut self, guard: &Guard) {
        let negate = &mut |out: &mut Self, part: &Guard| match part {
            [Node::FALSE] => Some(true),
            _ => {
                out.0.extend(part.iter().map(|node| node.negated()));
                None
            }
        };
        self.conjunct(|out| out.at_least(1, parts(guard), negate));
    }
}

/// The value for a variable that does most for a guard: it passes the required tests if any does,
/// and as many others as it can.
pub fn best_value(guard: &Guard, var: Var, values: Range) -> i64 {
    let own = || tests(guard).filter(|test| test.var == var);
    let edges = own()
        .flat_map(Test::edges)
        .filter(|&edge| values.contains(edge));
    let merit = |&value: &i64| {
        let may_hold = holds(
            guard,
            &mut |node| !matches!(node, Node::Test(it) if it.var == var && !it.passes(value)),
        );
        (
            may_hold,
            own().filter(|test| test.passes(value)).count(),
            std::cmp::Reverse(value),
        )
    };
    edges
        .chain([values.lo])
        .max_by_key(merit)
        .unwrap_or(values.lo)
}
