//! Dropping the steps of a play that make no difference to how it ends.

use super::player::{Halt, Player};

/// How many copies of the game are kept, to replay from.
const MOST_CHECKPOINTS: usize = 256;

/// Leaves out items until no single one can be, by trying each from the last to the first.
pub fn trim<T>(
    mut items: Vec<T>,
    start: Player,
    play: impl Fn(&mut Player, &T) -> Result<(), Halt>,
    ends_well: impl Fn(&Player, Result<(), Halt>) -> bool,
) -> Vec<T> {
    // How many in a row have proved to be needed.
    let mut needed = 0;
    while needed < items.len() {
        let spacing = items.len() / MOST_CHECKPOINTS + 1;
        let (mut checkpoints, mut player) = (Vec::new(), start.clone());
        for chunk in items.chunks(spacing) {
            checkpoints.push(player.clone());
            chunk.iter().for_each(|item| _ = play(&mut player, item));
        }
        for left_out in (0..items.len()).rev() {
            if needed == items.len() {
                break;
            }
            let mut player = checkpoints[left_out / spacing].clone();
            let mut rest = items[left_out - left_out % spacing..left_out]
                .iter()
                .chain(&items[left_out + 1..]);
            let result = rest.try_for_each(|item| play(&mut player, item));
            if ends_well(&player, result) {
                items.remove(left_out);
                needed = 0;
            } else {
                needed += 1;
            }
        }
    }
    items
}
