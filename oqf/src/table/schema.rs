//! The sections of a table, and what each column may hold.

use super::layout::schema;

schema! {
    /// One row of facts about the whole pack.
    meta: Meta, MetaRow {
        /// The bits of [`super::uses`].
        uses: Any,
        /// The cell of `time.now`; the other time fields follow it.
        time_cells: Any,
        /// The cell of the first parameter. The values that they are bound to follow them.
        param_cells: Any,
        /// How many objectives take their subject from a parameter.
        loose_objectives: Any,
        /// The `flag.set` event, if an objective counts it.
        flag_echo: Link(symbols),
        /// An input can be held back by a step's terms, count for a kind, or set something.
        hears_world: Below(2),
        /// A bit for each `RewardKind` of which every `KIND.REF` is a counter, listed or not.
        open_kinds: Any,
    }
    /// The words that constants hold, sorted by their bytes.
    literals: Literals, LiteralRow { word: Any, }
    /// Authors' prose.
    texts: Texts, TextRow { end: End(text_bytes), }
    /// One row for each [`super::SymbolKind`].
    kinds: Kinds, KindRow { symbols: End(symbols), }
    /// One row for each `ObjectiveKind`: its wire name as an event, if an objective counts that.
    echoes: Echoes, EchoRow { event: Link(symbols), }
    /// The names that the game and the pack share, sorted by kind and name.
    symbols: Symbols, SymbolRow {
        name: Any,
        label: Link(texts),
        /// For the topic `conversation#exit`, the topic `conversation`.
        parent: Link(symbols),
        /// For a variable, its counter.
        counter: Link(counters),
        /// The kinds that it also counts as.
        kinds: End(memberships),
        reactions: End(reactions),
        /// For an actor, the quests that it gives.
        offers: End(offers),
    }
    quests: Quests, QuestRow {
        name: Any,
        /// The quest whose id is the nth in sorted order.
        by_name: Row(quests),
        /// The bits of [`super::traits`].
        traits: Any,
        version: Row(constants),
        unlock: Link(tests),
        steps: End(steps),
        outcomes: End(outcomes),
        rewards: End(rewards),
        params: End(params),
        tags: End(tags),
        expire: Link(timers),
        cooldown: Link(timers),
        /// Due when a streak that some condition reads lapses.
        lapse: Link(timers),
        runs_cell: Link(cells),
        streak_cell: Link(cells),
        giver: Link(symbols),
        title: Row(texts),
        summary: Link(texts),
        ext: Link(maps),
    }
    steps: Steps, StepRow {
        quest: Row(quests),
        /// How many of the quest's steps come before it.
        place: Any,
        traits: Any,
        /// The states, and [`super::COUNT_READ`], whose coming or going can matter to `dependents`.
        wakes_on: Any,
        unlock: Link(tests),
        activate: Link(tests),
        complete: Link(tests),
        fail: Link(tests),
        objective: Link(objectives),
        fail_counter: Link(fail_counters),
        deadline: Link(timers),
        outcome: Link(outcomes),
        terms: Link(terms),
        dependents: End(dependents),
        milestones: End(milestones),
        grants: End(grants),
        /// The event `quest.Q.step.S.custom`, if an objective counts it.
        echo: Link(symbols),
        name: Any,
        /// Within the quest: the step whose id is the nth in sorted order.
        by_name: Any,
        title: Row(texts),
        journal: Link(texts),
        location: Link(symbols),
        actors: End(actors),
        gauges: End(gauges),
        provider: Any,
        dialogue: Any,
        ext: Link(maps),
    }
    /// In the order of their steps.
    objectives: Objectives, ObjectiveRow {
        step: Row(steps),
        kind: Below(7),
        fails: Below(2),
        /// It does not fail its step, has no parameter or topic, and no condition reads its count.
        plain: Below(2),
        target: Any,
        subject: Link(symbols),
        topic: Link(symbols),
        subject_param: Link(params),
        /// The parameter that gives the target or, for `talk`, the topic.
        detail_param: Link(params),
        args: End(args),
    }
    /// One row for each fail objective.
    fail_counters: FailCounters, FailCounterRow { objective: Row(objectives), }
    /// Steps of the same quest, counted from its first, that read a step.
    dependents: Dependents, DependentRow { step: Any, }
    /// The counts, rising, at which some condition changes its mind about a counter.
    milestones: Milestones, MilestoneRow { count: Any, }
    grants: Grants, GrantRow { reward: Row(rewards), }
    actors: Actors, ActorRow { symbol: Row(symbols), }
    /// A variable that must reach `target`, plus the parameter if any, for a step to complete.
    gauges: Gauges, GaugeRow { var: Row(cells), target: Any, param: Link(params), }
    /// What a quest, or one of its steps, rewards or outcomes, used to be called.
    former_ids: FormerIds, FormerIdRow {
        name: Any,
        quest: Row(quests),
        step: Link(steps),
        reward: Link(rewards),
        outcome: Link(outcomes),
    }
    /// What a flag or a counter used to be called.
    former_symbols: FormerSymbols, FormerSymbolRow { name: Any, symbol: Row(symbols), }
    /// What few steps have: `while`, `takes`, `sets`, progress by `N of`, or parameters to wait for.
    terms: Terms, TermsRow {
        /// Like those of `parts`, `promises` and `claims`, it counts steps from the pack's first.
        counts_while: Link(tests),
        takes: End(takes),
        sets: Link(batches),
        /// How many of `parts` must hold for the step to complete.
        needed: Any,
        parts: End(parts),
    }
    takes: Takes, TakeRow { reward: Row(rewards), }
    parts: Parts, PartRow { condition: Row(tests), }
    /// Sorted by name.
    counters: Counters, CounterRow {
        name: Any,
        var: Row(symbols),
        start: Row(constants),
        min: Row(constants),
        max: Row(constants),
        /// The bits of [`super::supplied`].
        game: Below(4),
        supply: Link(constants),
    }
    /// One `sets` cell.
    batches: Batches, BatchRow { changes: End(changes), }
    changes: Changes, ChangeRow {
        /// One of [`super::change`].
        op: Below(4),
        /// A flag's symbol, or a counter's row.
        target: Any,
        value: Row(constants),
        /// Stands in for `value`.
        param: Link(params),
    }
    memberships: Memberships, MembershipRow { kind: Row(symbols), }
    /// What an input about a symbol sets. `verb` is an `ObjectiveKind` or one of [`super::verb`].
    reactions: Reactions, ReactionRow { verb: Below(9), sets: Row(batches), }
    offers: Offers, OfferRow { quest: Row(quests), }
    /// What the pack takes its game to keep to, a row for each `game` record. Play ignores these.
    promises: Promises, PromiseRow {
        verb: Below(9),
        /// A symbol or, for `custom`, a step.
        subject: Any,
        topic: Link(symbols),
        when: Link(tests),
        times: Link(constants),
    }
    /// Play ignores these too.
    claims: Claims, ClaimRow { name: Any, never: Below(2), when: Row(tests), }
    tags: Tags, TagRow { symbol: Row(symbols), }
    args: Args, ArgRow { word: Any, }
    outcomes: Outcomes, OutcomeRow {
        quest: Row(quests),
        name: Any,
        failed: Below(2),
        runs_cell: Link(cells),
        title: Link(texts),
    }
    rewards: Rewards, RewardRow {
        quest: Row(quests),
        name: Any,
        kind: Below(8),
        reference: Any,
        /// The flag, event or item that `reference` names.
        symbol: Link(symbols),
        amount: Row(constants),
        reference_param: Link(params),
        amount_param: Link(params),
        /// It is handed in, so the game sees the negative of its amount.
        is_taken: Below(2),
        counter: Link(counters),
        /// Its counter, if it has one, is found by name at the grant.
        finds_counter: Below(2),
        /// What a flag reward sets.
        value: Link(constants),
        outcome: Link(outcomes),
        payload: Link(maps),
        ext: Link(maps),
    }
    params: Params, ParamRow {
        name: Any,
        kind: Below(5),
        min: Link(constants),
        max: Link(constants),
        constraint: Any,
        /// It takes only the members of this.
        kind_of: Link(symbols),
        ext: Link(maps),
    }
    /// In the order that time visits them.
    timers: Timers, TimerRow {
        quest: Row(quests),
        step: Link(steps),
        /// A [`super::TimerRole`].
        role: Below(4),
        /// Fixed, day, week or month.
        unit: Below(4),
        /// A fixed span in milliseconds.
        span: Link(constants),
        on_play_clock: Below(2),
    }
    /// Every step's state, then every quest's status, then whether each outcome was reached.
    marks: Marks, MarkRow { watchers: End(watchers), }
    /// Every value: flags and variables under their symbol's row, time, parameters and tallies.
    cells: Cells, CellRow {
        watchers: End(cell_watchers),
        /// How many of the first of those care about every change. The rest are sorted by bound.
        unbounded: Any,
    }
    /// Who to wake when a mark changes.
    watchers: Watchers, WatcherRow { owner: Row(marks), }
    /// Who to wake when a cell changes. Their numbers follow on from those of `watchers`.
    cell_watchers: CellWatchers, CellWatcherRow { owner: Row(marks), bound: Link(constants), }
    /// Comparisons that no single test covers.
    comparisons: Comparisons, ComparisonRow {
        op: Below(6),
        left_side: Below(6),
        left: Any,
        right_side: Below(6),
        right: Any,
    }
    /// The source locale first.
    locales: Locales, LocaleRow { name: Any, phrases: End(phrases), }
    /// The entries of each locale's string tables, sorted by key.
    phrases: Phrases, PhraseRow { key: Any, text: Row(texts), }
    conversations: Conversations, ConversationRow {
        name: Any,
        /// The conversation whose id is the nth in sorted order.
        by_name: Row(conversations),
        actor: Link(symbols),
        title: Link(texts),
        start: Link(nodes),
        nodes: End(nodes),
        /// The quest whose parameters fill its placeholders.
        quest: Link(quests),
        ext: Link(maps),
    }
    nodes: Nodes, NodeRow {
        conversation: Row(conversations),
        name: Any,
        /// Within the conversation: the node whose id is the nth in sorted order.
        by_name: Any,
        speaker: Link(symbols),
        text: Row(texts),
        next: Link(nodes),
        choices: End(choices),
        lore: Below(2),
        script: Link(scripts),
        ext: Link(maps),
    }
    choices: Choices, ChoiceRow {
        text: Row(texts),
        next: Link(nodes),
        condition: Link(tests),
        traits: Any,
        script: Link(scripts),
        ext: Link(maps),
    }
    /// What one node or choice does.
    scripts: Scripts, ScriptRow { effects: End(effects), }
    /// With a value, it sets the flag `symbol`; without one, it sends that event.
    effects: Effects, EffectRow {
        symbol: Row(symbols),
        value: Link(constants),
        payload: Link(maps),
    }
    /// Extension data and payloads.
    maps: Maps, MapRow { entries: End(entries), }
    entries: Entries, EntryRow { key: Any, value: Link(constants), map: Link(maps), }
}
