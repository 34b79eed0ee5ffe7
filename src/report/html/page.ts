import { type Content, Html, markup } from './html.ts';
import shared from './page.css?raw';

export interface Page {
  readonly title: string;
  /** What goes in `<main>`. Build it with `markup`. */
  readonly body: Content;
  /** CSS to follow the shared styles, whose variables hold the colours for light and dark. */
  readonly styles?: string;
}

/** One self-contained page. Its policy lets it load and run nothing. */
export function renderPage({ title, body, styles = '' }: Page): string {
  const policy = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<title>${title}</title>
<style>${new Html(shared + styles)}</style>
</head>
<body>
<main>${body}</main>
</body>
</html>`.markup;
}
