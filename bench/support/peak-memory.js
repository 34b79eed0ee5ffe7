// Preloaded into tdd's own process.
process.on('exit', () => console.error(`peak ${process.resourceUsage().maxRSS}`));
