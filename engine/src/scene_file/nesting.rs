//! Limits nesting before the text is parsed.
//!
//! The parser limits brackets and dotted keys each on their own. Together they can still make a
//! tree that overflows the stack when it is dropped.

/// The most open brackets, and dots in the keys that lead to them.
pub const MAX_DEPTH: usize = 64;

/// The offset at which the text first nests too deeply.
pub fn too_deep(text: &[u8]) -> Option<usize> {
    // The depth inside each open bracket.
    let (mut open, mut depth, mut at) = (Vec::new(), 0, 0);
    // Dots count once an `=` shows that they are a key's, and not a number's.
    let mut dots = 0;
    while let Some(&byte) = text.get(at) {
        let mut length = 1;
        match byte {
            b'#' => length = text[at..].iter().take_while(|&&byte| byte != b'\n').count(),
            b'"' | b'\'' => length = string_length(&text[at..], byte),
            b'.' => dots += 1,
            b'=' => depth += std::mem::take(&mut dots),
            b'[' | b'{' => {
                depth += 1;
                open.push(depth);
            }
            b']' | b'}' => (depth, dots) = (open.pop().map_or(0, |inside| inside - 1), 0),
            b',' => (depth, dots) = (open.last().copied().unwrap_or(0), 0),
            b'\n' if open.is_empty() => (depth, dots) = (0, 0),
            _ => {}
        }
        if depth > MAX_DEPTH {
            return Some(at);
        }
        at += length;
    }
    None
}

/// The bytes in the string that `text` starts with, quotes included.
fn string_length(text: &[u8], quote: u8) -> usize {
    let is_multiline = text.starts_with(&[quote; 3]);
    let mut at = if is_multiline { 3 } else { 1 };
    while let Some(&byte) = text.get(at) {
        // A multi-line string may end in two quotes of its own.
        let quotes = text[at..].iter().take(5).take_while(|&&byte| byte == quote).count();
        match byte {
            b'\\' if quote == b'"' && matches!(text.get(at + 1), Some(b'\\' | b'"')) => at += 2,
            b'\n' if !is_multiline => return at,
            _ if !is_multiline && quotes > 0 => return at + 1,
            _ if quotes >= 3 => return at + quotes,
            _ => at += 1,
        }
    }
    at
}
