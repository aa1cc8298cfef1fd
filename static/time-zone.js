// The server cuts days and writes times in the viewer's zone, which only the browser knows.
{
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const cookie = `time_zone=${encodeURIComponent(zone)}`;
  const stored = () => document.cookie.split("; ").includes(cookie);
  if (zone && !stored()) {
    document.cookie = `${cookie}; path=/; max-age=31536000; samesite=lax`;
    const page = document.documentElement.dataset;
    if (stored() && page.timeZone !== zone && page.method === "GET") location.reload();
  }
}
