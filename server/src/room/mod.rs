//! A room: its transcript, queue, turn, members and owner.

pub mod gate;
