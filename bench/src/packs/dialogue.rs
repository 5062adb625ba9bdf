//! Conversations for the campaign's quest givers.

/// A compact dialogue file, with a hub, some lore and a way out for each giver.
pub fn conversations(count: usize) -> String {
    let speakers = String::from_iter((0..count).map(|number| format!("\tnpc_{number}")));
    let conversation = |n| {
        format!(
            "C\tchat_{n}\t{n}\thub\tA word with giver {n}\n\
             N\thub\t{n}\t\t\t\t\tYou look like someone who can help with matter {n}.\n\
             O\tstory\t\t\t\t\tWhat happened?\n\
             O\tdeal\tvar.level >= 3\t\t\t\tI can help.\n\
             O\t\t\t\t\t\tNot now.\n\
             N\tstory\t{n}\t\thub\t\t\tIt began {n} nights ago.\n\
             N\tdeal\t{n}\t\t\tpromised_{n}\t\tThen go, and be quick.\n"
        )
    };
    format!(
        "OQD1\nA{speakers}\n{}",
        String::from_iter((0..count).map(conversation))
    )
}
