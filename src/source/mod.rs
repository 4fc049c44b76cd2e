//! Reading the text that users write, and reporting what is wrong with it.
