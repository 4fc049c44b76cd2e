//! Every read and write of the caller's memory.

use std::ffi::{CStr, c_char};
use std::{ptr, slice};

use rollgas::bytemuck::{Pod, bytes_of_mut};

use crate::status::{Fallible, RollgasStatus, guard};

pub(crate) fn required<T>(pointer: Option<T>, name: &str) -> Fallible<T> {
    pointer.ok_or_else(|| RollgasStatus::Argument.because(format_args!("`{name}` is null")))
}

fn not_null<T>(pointer: *const T, name: &str) -> Fallible {
    required((!pointer.is_null()).then_some(()), name)
}

pub(crate) unsafe fn text<'a>(pointer: *const c_char, name: &str) -> Fallible<&'a str> {
    not_null(pointer, name)?;
    let text = unsafe { CStr::from_ptr(pointer) }.to_str();
    text.map_err(|_| RollgasStatus::Argument.because(format_args!("`{name}` is not UTF-8")))
}

pub(crate) unsafe fn optional_text<'a>(
    pointer: *const c_char,
    name: &str,
) -> Fallible<Option<&'a str>> {
    (!pointer.is_null()).then(|| unsafe { text(pointer, name) }).transpose()
}

pub(crate) unsafe fn array<'a, T>(first: *const T, count: usize, name: &str) -> Fallible<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    not_null(first, name)?;
    if count.saturating_mul(size_of::<T>()) > isize::MAX.cast_unsigned() {
        return Err(RollgasStatus::Argument.because(format_args!("`{name}` is impossibly long")));
    }
    Ok(unsafe { slice::from_raw_parts(first, count) })
}

/// Refuses a size that no version of a record has, which is most likely a swapped argument.
fn check_size(size: usize) -> Fallible {
    if size > 0 && size.is_multiple_of(4) {
        return Ok(());
    }
    Err(RollgasStatus::Argument.because(format_args!("`size` is {size}, not a record's sizeof")))
}

/// Reads the caller's records. They are shorter or longer than `T` if the caller was compiled with
/// another version of the header.
pub(crate) unsafe fn records<T: Pod>(
    first: *const T,
    size: usize,
    count: usize,
    name: &str,
) -> Fallible<impl Iterator<Item = T>> {
    check_size(size)?;
    let bytes = unsafe { array(first.cast::<u8>(), size.saturating_mul(count), name) }?;
    let known = size.min(size_of::<T>());
    if bytes.chunks(size).any(|record| record[known..].iter().any(|&byte| byte != 0)) {
        let why = format_args!("`{name}` sets a field that this version of the library lacks");
        return Err(RollgasStatus::Argument.because(why));
    }
    Ok(bytes.chunks(size).map(move |bytes| {
        let mut record = T::zeroed();
        bytes_of_mut(&mut record)[..known].copy_from_slice(&bytes[..known]);
        record
    }))
}

/// Reads one such record.
pub(crate) unsafe fn record<T: Pod>(record: *const T, size: usize, name: &str) -> Fallible<T> {
    required(unsafe { records(record, size, 1, name) }?.next(), name)
}

pub(crate) unsafe fn put<T: Copy>(out: *mut T, value: T) -> Fallible {
    not_null(out, "out")?;
    unsafe { out.write_unaligned(value) };
    Ok(())
}

/// Writes a record at the caller's size, which may be shorter or longer than `T`.
pub(crate) unsafe fn put_record<T: Copy>(out: *mut T, size: usize, record: Option<T>) -> Fallible {
    not_null(out, "out")?;
    check_size(size)?;
    let out = out.cast::<u8>();
    unsafe { out.write_bytes(0, size) };
    let record = record.ok_or(RollgasStatus::Absent)?;
    unsafe { out.copy_from_nonoverlapping((&raw const record).cast(), size.min(size_of::<T>())) };
    Ok(())
}

pub(crate) unsafe fn put_list<T: Copy>(
    (out, size, capacity, count): (*mut T, usize, usize, *mut usize),
    records: impl Iterator<Item = T>,
) -> Fallible {
    let mut total = 0;
    for record in records {
        if total < capacity {
            unsafe { put_record(out.wrapping_byte_add(total * size), size, Some(record)) }?;
        }
        total += 1;
    }
    unsafe { put_count(out, capacity, count, total) }
}

pub(crate) unsafe fn put_bytes(
    (out, capacity, count): (*mut u8, usize, *mut usize),
    bytes: &[u8],
) -> Fallible {
    unsafe { put_count(out, capacity, count, bytes.len()) }?;
    if !out.is_null() {
        unsafe { out.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
    }
    Ok(())
}

unsafe fn put_count<T>(out: *mut T, capacity: usize, count: *mut usize, total: usize) -> Fallible {
    not_null(count, "count")?;
    unsafe { put(count, total) }?;
    if out.is_null() && capacity == 0 {
        return Ok(());
    }
    not_null(out, "out")?;
    if total > capacity {
        let why = format_args!("there are {total} entries, but `capacity` is {capacity}");
        return Err(RollgasStatus::TooSmall.because(why));
    }
    Ok(())
}

/// Runs the body of an exported function that makes an object.
pub(crate) unsafe fn create<T>(
    out: *mut *mut T,
    make: impl FnOnce() -> Fallible<T>,
) -> RollgasStatus {
    guard(|| unsafe {
        put(out, ptr::null_mut())?;
        put(out, Box::into_raw(Box::new(make()?)))
    })
}
