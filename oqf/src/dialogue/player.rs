//! Moving through a conversation.

use super::{DialogueEvent, once};
use crate::engine::Input;
use crate::save::PlaceDoc;
use crate::table::traits;
use crate::{ConversationId, Data, Error, Event, Runtime};

/// Past this many lines with no choice between them, a conversation is taken to be a loop.
const MOST_ADVANCES: u32 = 10_000;

impl Runtime {
    /// Starts a conversation at its first line. One that was under way is left.
    pub fn start_conversation(&mut self, conversation: ConversationId) -> Result<(), Error> {
        let row = self.pack.row(conversation)?;
        let start = self.pack.table.conversations.start.link(row);
        let mut turn = Turn::begin(self, row)?;
        turn.game.dialogue.at = None;
        let actor = turn.game.pack.actor_of(row);
        turn.tell(DialogueEvent::Started { actor });
        if let Some(start) = start {
            turn.enter(start, 0);
        }
        turn.result
    }

    /// Goes on to the next line, or ends the conversation if there is none. It does nothing while
    /// a choice can be taken; where all are hidden or disabled, it ends the conversation.
    pub fn advance(&mut self) -> Result<(), Error> {
        let (conversation, node, advances) = self.standing()?;
        let mut turn = Turn::begin(self, conversation)?;
        if turn.game.shown_choices(node).any(|(_, enabled)| enabled) {
            return Ok(());
        }
        if advances >= MOST_ADVANCES {
            return Err(Error::EndlessConversation);
        }
        let next = turn.game.pack.table.nodes.next.link(node);
        turn.go(node, next, advances + 1);
        turn.result
    }

    /// Takes the choice with this [`index`](crate::Choice::index).
    pub fn choose(&mut self, index: usize) -> Result<(), Error> {
        let (conversation, node, _) = self.standing()?;
        let (pack, t) = (self.pack, &self.pack.table);
        let row = t.nodes.choices.range(node).nth(index);
        let is_open = |&row: &u32| self.shown_choices(node).any(|it| it == (row, true));
        let row = row.filter(is_open).ok_or(Error::ChoiceClosed)?;
        let mut turn = Turn::begin(self, conversation)?;
        turn.run(t.choices.script.link(row));
        turn.tell(DialogueEvent::Chose {
            node: pack.id(node),
            choice: index,
        });
        if t.choices.traits.has(row, traits::ONCE) {
            turn.game.dialogue.spend(t, node, row);
        }
        turn.go(node, t.choices.next.link(row), 0);
        turn.result
    }

    /// Walks away from the conversation. It has not ended, so no `talk` objective counts it.
    /// Returns whether there was one.
    pub fn leave_conversation(&mut self) -> bool {
        self.dialogue.at.take().is_some()
    }

    /// The rows of the conversation and the node, and the advances since the last choice.
    fn standing(&self) -> Result<(u32, u32, u32), Error> {
        let at = self.dialogue.at.as_ref().ok_or(Error::NoConversation)?;
        let (conversation, node) = at.rows(&self.pack.table).ok_or(Error::NoConversation)?;
        Ok((conversation, node, at.advances))
    }
}

/// One move of the player's, which is several inputs to the quests. Once it has begun it is carried
/// through, so that no effect is left to happen twice or never.
struct Turn<'g> {
    game: &'g mut Runtime,
    conversation: u32,
    /// The first error of any of its inputs.
    result: Result<(), Error>,
}

impl<'g> Turn<'g> {
    fn begin(game: &'g mut Runtime, conversation: u32) -> Result<Self, Error> {
        game.input(Input::Nothing)?;
        Ok(Self {
            game,
            conversation,
            result: Ok(()),
        })
    }

    fn go(&mut self, from: u32, next: Option<u32>, advances: u32) {
        if let Some(next) = next {
            return self.enter(next, advances);
        }
        self.game.dialogue.at = None;
        self.tell(DialogueEvent::Ended {
            actor: self.game.pack.actor_of(self.conversation),
            at: self.game.pack.id(from),
        });
    }

    fn enter(&mut self, node: u32, advances: u32) {
        let t = &self.game.pack.table;
        let (conversation, name) = once::names(t, node);
        self.game.dialogue.at = Some(PlaceDoc {
            conversation: conversation.into(),
            node: name.into(),
            advances,
        });
        self.run(t.nodes.script.link(node));
    }

    fn run(&mut self, script: Option<u32>) {
        let (pack, t) = (self.game.pack, &self.game.pack.table);
        for row in script.map_or(0..0, |script| t.scripts.effects.range(script)) {
            let symbol = t.effects.symbol.at(row);
            self.tell(match t.effects.value.link(row) {
                Some(value) => DialogueEvent::FlagSet {
                    flag: pack.id(symbol),
                    value: t.constant_value(value),
                },
                None => DialogueEvent::Emitted {
                    event: pack.id(symbol),
                    payload: Data::stored(pack, t.effects.payload.link(row)),
                },
            });
        }
    }

    /// Tells the game and then the quests, so that a cause is read before its effects.
    fn tell(&mut self, what: DialogueEvent) {
        let (pack, game) = (self.game.pack, &mut *self.game);
        let event = Event::Dialogue {
            conversation: pack.id(self.conversation),
            what,
        };
        game.carry(event.clone());
        let wire = event.wire();
        self.result = self
            .result
            .and(game.by_name().send(&wire.name, &wire.payload));
    }
}
