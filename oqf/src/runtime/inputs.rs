//! What a game tells its quests, by typed id.

use core::time::Duration;

use super::Runtime;
use crate::engine::{FARTHEST, Happening, Input, Name};
use crate::{
    ActorId, Error, EventId, FlagId, Id, ItemId, LocationId, ObjectId, ObjectiveKind, QuestId,
    StepId, StepState, TopicId, Value, VarId,
};

impl Runtime {
    #[inline]
    pub(crate) fn input(&mut self, input: Input<'_>) -> Result<bool, Error> {
        self.engine.input(&self.pack.table, input)
    }

    /// An input about something that a patch may have removed.
    fn input_on<'a>(
        &mut self,
        id: impl Id,
        input: impl FnOnce(u32) -> Input<'a>,
    ) -> Result<bool, Error> {
        self.input(self.pack.place(id)?.map_or(Input::Nothing, input))
    }

    #[inline(always)]
    fn happen_to(
        &mut self,
        kind: ObjectiveKind,
        subject: impl Id,
        amount: u32,
    ) -> Result<(), Error> {
        let subject = self.pack.name(subject)?;
        if subject.row.is_some_and(|row| self.engine.ignores(row)) {
            return Ok(());
        }
        self.happen(&Happening {
            amount,
            ..Happening::new(kind, subject)
        })
    }

    #[inline(never)]
    pub(super) fn happen(&mut self, happening: &Happening<'_>) -> Result<(), Error> {
        self.engine.happen(&self.pack.table, happening)
    }

    /// Offers an unseen quest whatever its `unlock` says, if its cooldown has passed and its
    /// parameters are bound. Returns whether it did.
    pub fn offer(&mut self, quest: QuestId) -> Result<bool, Error> {
        self.input_on(quest, Input::Offer)
    }

    /// Opens an offered quest, or an unseen one whose `unlock` is absent or holds. Returns whether
    /// it did.
    pub fn accept(&mut self, quest: QuestId) -> Result<bool, Error> {
        self.input_on(quest, Input::Accept)
    }

    /// Turns an offer down, until the game offers or accepts the quest again. Returns whether
    /// there was one.
    pub fn decline(&mut self, quest: QuestId) -> Result<bool, Error> {
        self.input_on(quest, Input::Decline)
    }

    /// Puts an open quest back on offer with its steps reset. Rewards already granted are not
    /// granted again. Returns whether it was open.
    pub fn abandon(&mut self, quest: QuestId) -> Result<bool, Error> {
        if let Some(row) = self.pack.place(quest)?
            && self.engine.open.contains(row)
            && self.engine.missing_clocks == 0
        {
            self.parked.reset_steps(row);
        }
        self.input_on(quest, Input::Abandon)
    }

    /// Moves a step of an open quest, for a debug console or to rescue a save. Forcing it to
    /// `Done` grants its rewards and reaches its outcome. Returns whether it moved.
    pub fn force(&mut self, step: StepId, state: StepState) -> Result<bool, Error> {
        self.input_on(step, |step| Input::Force(step, state))
    }

    /// Gives the parameters that the quest is offered with from now on. Returns false, and leaves
    /// the quest unofferable, if one is missing, mistyped, empty or out of range.
    pub fn bind(&mut self, quest: QuestId, params: &[(&str, Value<'_>)]) -> Result<bool, Error> {
        self.input_on(quest, |quest| Input::Bind(quest, params))
    }

    /// The player killed one of these.
    #[inline]
    pub fn kill(&mut self, actor: ActorId) -> Result<(), Error> {
        self.happen_to(ObjectiveKind::Kill, actor, 1)
    }

    /// The player picked up some of these.
    #[inline]
    pub fn collect(&mut self, item: ItemId, amount: u32) -> Result<(), Error> {
        self.happen_to(ObjectiveKind::Collect, item, amount)
    }

    /// The player arrived here.
    #[inline]
    pub fn reach(&mut self, location: LocationId) -> Result<(), Error> {
        self.happen_to(ObjectiveKind::Reach, location, 1)
    }

    /// The player ended a conversation that no objective names.
    #[inline]
    pub fn talk(&mut self, actor: ActorId) -> Result<(), Error> {
        self.happen_to(ObjectiveKind::Talk, actor, 1)
    }

    /// The player ended this conversation, or left it by this exit.
    #[inline]
    pub fn talk_about(&mut self, actor: ActorId, topic: TopicId) -> Result<(), Error> {
        let topic = match self.pack.name(topic)? {
            Name { row: None, .. } => Name::topic(&self.pack.table, topic.as_str()),
            known => known,
        };
        self.happen(&Happening {
            topic,
            ..Happening::new(ObjectiveKind::Talk, self.pack.name(actor)?)
        })
    }

    /// The player used this.
    #[inline]
    pub fn interact(&mut self, object: ObjectId) -> Result<(), Error> {
        self.happen_to(ObjectiveKind::Interact, object, 1)
    }

    /// This happened in the game.
    #[inline]
    pub fn send(&mut self, event: EventId) -> Result<(), Error> {
        self.happen_to(ObjectiveKind::Event, event, 1)
    }

    /// The player met this step's `custom` objective.
    pub fn custom(&mut self, step: StepId) -> Result<(), Error> {
        self.input_on(step, |step| Input::Happen(Happening::custom(step)))
            .map(drop)
    }

    /// Sets a flag.
    pub fn set_flag<'a>(&mut self, flag: FlagId, value: impl Into<Value<'a>>) -> Result<(), Error> {
        match self.pack.place(flag)? {
            None => self.by_name().set_flag(flag.as_str(), value),
            row => self.input(Input::Flag(row, &value.into())).map(drop),
        }
    }

    /// Sets a game variable.
    ///
    /// For a counter, what the unread events add or take is applied to `value`, so that a number
    /// from before a reward cannot undo it.
    pub fn set_var<'a>(&mut self, var: VarId, value: impl Into<Value<'a>>) -> Result<(), Error> {
        match self.pack.place(var)? {
            None => self.by_name().set_var(var.as_str(), value),
            Some(row) if self.pack.table.symbols.counter.link(row).is_some() => {
                self.set_vars([(var, value.into())])
            }
            Some(row) => self.input(Input::Vars(&[(row, value.into())])).map(drop),
        }
    }

    /// Sets several game variables at once, so that no quest sees some without the others.
    pub fn set_vars<'a>(
        &mut self,
        vars: impl IntoIterator<Item = (VarId, Value<'a>)>,
    ) -> Result<(), Error> {
        let (pack, vars) = (self.pack, vars.into_iter());
        self.supply(
            vars.map(|(var, value)| Ok((pack.place(var)?, var.as_str(), value))),
            false,
        )
    }

    /// Sets the calendar's clock, in milliseconds since the Unix epoch. It may go backward.
    pub fn set_time(&mut self, now: i64) -> Result<(), Error> {
        self.engine.pass_time(&self.pack.table, now, None)
    }

    /// Sets the calendar's clock, and adds the time played since the last tick to the play clock.
    pub fn tick(&mut self, now: i64, played: Duration) -> Result<(), Error> {
        let nanos = u64::from(played.subsec_nanos()) + u64::from(self.spare_nanos);
        self.spare_nanos = (nanos % 1_000_000) as u32;
        let played = (played.as_secs().min(FARTHEST as u64) * 1000 + nanos / 1_000_000) as i64;
        self.engine.pass_time(&self.pack.table, now, Some(played))
    }
}
