//! The records in a save, read and written a second time, to make saves that no writer would.

/// A save's record: its subject and table, then each field's name and value.
pub type Record = Vec<[String; 2]>;

pub fn records(mut part: &[u8]) -> Vec<Record> {
    fn count(bytes: &mut &[u8]) -> usize {
        u32::from_le_bytes(bytes.split_off(..4).unwrap().try_into().unwrap()) as usize
    }
    fn pair(bytes: &mut &[u8]) -> [String; 2] {
        [(); 2].map(|()| {
            let length = count(bytes);
            String::from_utf8(bytes.split_off(..length).unwrap().to_vec()).unwrap()
        })
    }
    let bytes = &mut part;
    let [_, _, records] = [(); 3].map(|()| count(bytes));
    let record = |_| {
        let mut record = vec![pair(bytes)];
        for _ in 0..count(bytes) {
            record.push(pair(bytes));
            bytes.split_off_first();
        }
        record
    };
    (0..records).map(record).collect()
}

pub fn part_of(records: &[Record]) -> Vec<u8> {
    let count = |count: usize| (count as u32).to_le_bytes().to_vec();
    let pair = |pair: &[String; 2]| {
        pair.each_ref().map(|it| [count(it.len()), it.clone().into()].concat()).concat()
    };
    let mut part = [0, 0, records.len()].map(count).concat();
    for record in records {
        part.extend([pair(&record[0]), count(record.len() - 1)].concat());
        record[1..].iter().for_each(|field| part.extend([pair(field), vec![0]].concat()));
    }
    part
}
