// The build gives each of these imports as text.
declare module "*.html" {
  const text: string;
  export default text;
}
declare module "*.css" {
  const text: string;
  export default text;
}
declare module "*.txt" {
  const text: string;
  export default text;
}
declare module "*?script" {
  const text: string;
  export default text;
}
declare module "*?thread" {
  const text: string;
  export default text;
}
