//! What an uploaded file is, and what it holds: text, an image or a document.

pub mod document;
pub mod examining;
mod metadata;
