//! `include_quests!`: the quest compiler as a macro.
