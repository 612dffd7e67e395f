// Stands in for react-devtools-core, which Ink imports but uses only in development.
export default {};
