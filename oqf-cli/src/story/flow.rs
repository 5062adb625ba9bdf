//! A script's flow of control, built line by line. Both importers drive it.

use std::collections::{HashMap, HashSet};

use oqf_build::model::{Choice, Conversation, Emit, Entry, Node, SetFlag};

use super::Warnings;
use super::variables::Variables;

/// A point that play can reach, as an index into [`Flow::targets`].
pub type Place = usize;

/// What happens at a place.
#[derive(Clone)]
pub enum Target {
    End,
    Beat(usize),
    Same(Place),
    /// To the first of these labels that exists. The last is the name as it was written.
    Jump {
        labels: Vec<String>,
        conversation: usize,
        line: usize,
    },
}

/// A node whose id and links are not known yet.
#[derive(Clone, Default)]
pub struct Beat {
    pub node: Node,
    pub conversation: usize,
    /// The stitch, label or Yarn node that it is in, which it is named after.
    pub block: String,
    pub line: usize,
    pub next: Place,
    pub branches: Vec<Branch>,
    /// Ink's glue: no line break before it, or after it.
    pub joins_previous: bool,
    pub joins_next: bool,
    /// It ends in a divert, and so has no line break of its own.
    pub runs_on: bool,
    /// Its text has become part of other lines, and nothing leads to it.
    pub is_absorbed: bool,
}

impl Beat {
    pub fn is_silent(&self) -> bool {
        self.node.text.trim().is_empty()
    }
}

#[derive(Clone, Default)]
pub struct Branch {
    pub choice: Choice,
    /// As written; all must hold.
    pub guards: Vec<String>,
    /// For each name in the guards, the labels that it may mean, nearest first.
    pub labels: HashMap<String, Vec<String>>,
    pub line: usize,
    pub body: Place,
    /// Reported already. Its body stays, as nodes that nothing leads to.
    pub is_dropped: bool,
}

pub enum Effect {
    Set(SetFlag),
    Emit(Emit),
}

/// A group of choices that more may be added to.
struct Menu {
    beat: usize,
    /// Where a body goes when it runs out.
    join: Place,
    depth: usize,
}

#[derive(Default)]
pub struct Flow {
    pub warnings: Warnings,
    pub variables: Variables,
    pub speakers: Vec<Entry>,
    /// Without their nodes, each with the place where it starts and the line of its header.
    pub conversations: Vec<(Conversation, Place, usize)>,
    pub conversation: usize,
    pub targets: Vec<Target>,
    pub beats: Vec<Beat>,
    /// Each with its conversation.
    pub labels: HashMap<String, (Place, usize)>,
    /// For a label that a guard reads, the variable that is set as play passes it.
    pub visited: HashMap<String, String>,
    /// The places at which a line that runs on is ended.
    pub line_breaks: HashSet<Place>,
    /// What has been said about the next line before its text.
    pub pending: Node,
    /// Yarn's rule; in Ink an effect waits for the next line.
    pub effects_follow_lines: bool,
    block: String,
    here: Place,
    /// The last beat, while nothing but it can lead here.
    latest: Option<usize>,
    /// The choice whose body has begun and has had no line yet, as its beat.
    chosen: Option<usize>,
    menus: Vec<Menu>,
}

impl Flow {
    pub fn new() -> Self {
        Self {
            targets: vec![Target::End],
            ..Self::default()
        }
    }

    fn place(&mut self) -> Place {
        self.targets.push(Target::End);
        self.targets.len() - 1
    }

    /// Says what happens here, and moves on to a place that nothing leads to yet.
    fn put(&mut self, target: Target) {
        self.targets[self.here] = target;
        self.here = self.place();
        (self.latest, self.chosen) = (None, None);
    }

    /// Adds a line of dialogue.
    pub fn say(&mut self, text: &str) -> &mut Beat {
        let index = self.beats.len();
        self.put(Target::Beat(index));
        self.latest = Some(index);
        let mut node = std::mem::take(&mut self.pending);
        node.text.value = text.to_owned();
        self.beats.push(Beat {
            node,
            conversation: self.conversation,
            block: self.block.clone(),
            line: self.warnings.line,
            next: self.here,
            ..Beat::default()
        });
        &mut self.beats[index]
    }

    /// Adds the line that Ink prints of a choice. Effects after it are still the choice's.
    pub fn echo(&mut self, text: &str) -> &mut Beat {
        let (chosen, index) = (self.chosen, self.beats.len());
        self.say(text);
        self.chosen = chosen;
        &mut self.beats[index]
    }

    /// The choice whose body has just begun.
    pub fn chosen(&mut self) -> Option<&mut Choice> {
        self.chosen.map(|beat| self.last_choice(beat))
    }

    fn last_choice(&mut self, beat: usize) -> &mut Choice {
        let branch = self.beats[beat].branches.last_mut();
        &mut branch
            .expect("a beat is chosen only once it has a choice")
            .choice
    }

    pub fn effect(&mut self, effect: Effect) {
        let latest = self.latest.filter(|_| self.effects_follow_lines);
        let effects = match (self.chosen, latest) {
            (Some(beat), _) => &mut self.last_choice(beat).effects,
            (None, Some(latest)) => &mut self.beats[latest].node.effects,
            (None, None) => &mut self.pending.effects,
        };
        match effect {
            Effect::Set(item) => effects.set.push(item),
            Effect::Emit(item) => effects.emit.push(item),
        }
    }

    /// Finds a node for what waits for a line that will not come.
    fn settle(&mut self) {
        if let Some(latest) = self.latest.filter(|_| self.pending.id.is_empty()) {
            let node = &mut self.beats[latest].node;
            node.effects.set.append(&mut self.pending.effects.set);
            node.effects.emit.append(&mut self.pending.effects.emit);
        }
        if self.pending != Node::default() {
            self.say("");
        }
    }

    fn leave(&mut self, target: Target) {
        self.settle();
        self.put(target);
    }

    pub fn end(&mut self) {
        self.leave(Target::End);
    }

    pub fn jump(&mut self, labels: Vec<String>) {
        self.leave(Target::Jump {
            labels,
            conversation: self.conversation,
            line: self.warnings.line,
        });
    }

    /// Ends what came before, open choices included.
    pub fn end_block(&mut self) {
        self.close_menus(0);
        self.end();
    }

    /// Adds a conversation that starts here.
    pub fn begin_conversation(&mut self, conversation: Conversation) {
        self.conversation = self.conversations.len();
        self.conversations
            .push((conversation, self.here, self.warnings.line.max(1)));
    }

    /// Makes this the place where the current conversation starts.
    pub fn start_here(&mut self) {
        self.conversations[self.conversation].1 = self.here;
    }

    /// Names this place for jumps, and the nodes that follow it. False if the label is taken.
    pub fn label(&mut self, label: String, block: String) -> bool {
        self.settle();
        (self.latest, self.chosen) = (None, None);
        self.block = block;
        let place = (self.here, self.conversation);
        self.labels.insert(label, place).is_none()
    }

    /// Lets jumps lead into the body that has just begun. Its effects cannot be the choice's, since
    /// a jump would miss them.
    pub fn share_body(&mut self) {
        self.chosen = None;
    }

    pub fn break_line(&mut self) {
        self.line_breaks.insert(self.here);
    }

    /// Gives this place one more name. False if that is taken.
    pub fn alias(&mut self, label: String) -> bool {
        let is_free = !self.labels.contains_key(&label);
        let place = (self.here, self.conversation);
        self.labels.entry(label).or_insert(place);
        is_free
    }

    /// Begins a choice's body. It joins the open group of its depth, or opens one.
    pub fn branch(&mut self, depth: usize, mut branch: Branch) {
        // A group that was opened too deep takes a choice that is still deeper than its parent.
        while matches!(&self.menus[..], [.., parent, _] if parent.depth >= depth) {
            self.close_menu();
        }
        let beat = match self.menus.last_mut().filter(|menu| menu.depth >= depth) {
            Some(menu) => {
                menu.depth = depth;
                let (beat, join) = (menu.beat, menu.join);
                self.leave(Target::Same(join));
                beat
            }
            None => self.open_menu(depth),
        };
        (branch.body, branch.line) = (self.here, self.warnings.line);
        self.beats[beat].branches.push(branch);
        self.chosen = Some(beat);
    }

    fn open_menu(&mut self, depth: usize) -> usize {
        self.settle();
        if self.latest.is_none() {
            self.say("");
        }
        let (beat, join) = (self.beats.len() - 1, self.place());
        self.menus.push(Menu { beat, join, depth });
        self.end();
        beat
    }

    /// How many groups of choices this place is inside.
    pub fn open_menus(&self) -> usize {
        self.menus.len()
    }

    /// Closes the groups of this depth and deeper: their bodies go on from here.
    pub fn close_menus(&mut self, depth: usize) {
        while self.menus.last().is_some_and(|menu| menu.depth >= depth) {
            self.close_menu();
        }
    }

    fn close_menu(&mut self) {
        if let Some(menu) = self.menus.pop() {
            self.leave(Target::Same(menu.join));
            self.here = menu.join;
        }
    }
}
