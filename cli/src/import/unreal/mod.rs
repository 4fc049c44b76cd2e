//! Unreal's tables and gameplay tag lists.

mod numbers;
mod sheet;
mod tables;
mod tag_list;

pub(super) use self::tables::table;
pub(super) use self::tag_list::tags;
