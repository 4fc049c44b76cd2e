//! Stops a callback from breaking the library call that is running it.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::mem::ManuallyDrop;

/// A read can run a callback, which can read again. Past this depth it is refused.
pub(crate) const MAX_DEPTH: u32 = 16;

thread_local! {
    static DEPTH: Cell<u32> = const { Cell::new(0) };
    /// The objects that callbacks have asked to free. It is empty between calls. It has no
    /// destructor, because one would stop an editor from unloading the library.
    static FREED: RefCell<ManuallyDrop<Vec<Box<dyn Any>>>> = const { RefCell::new(ManuallyDrop::new(Vec::new())) };
}

/// How many callbacks this thread is inside.
pub(crate) fn depth() -> u32 {
    DEPTH.get()
}

pub(crate) fn as_callback<T>(callback: impl FnOnce() -> T) -> T {
    let outer = DEPTH.replace(depth() + 1);
    let result = callback();
    DEPTH.set(outer);
    result
}

/// Frees an object. Inside a callback it may still be in use, so it waits for the outermost call to end.
pub(crate) fn free<T: Any>(object: Option<Box<T>>) {
    FREED.with_borrow_mut(|freed| freed.extend(object.map(|it| it as Box<dyn Any>)));
    finish_freeing();
}

pub(crate) fn finish_freeing() {
    // Freeing a session runs its transport's callbacks, which may free more.
    while depth() == 0 && FREED.with_borrow(|freed| !freed.is_empty()) {
        drop(FREED.with_borrow_mut(|freed| std::mem::take(&mut **freed)));
    }
}
