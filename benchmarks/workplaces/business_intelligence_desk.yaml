broad:
  Run the analytics desk: [query, dashboard, schedule, explain, define, forecast, access]
  Help the business understand its numbers: [query, dashboard, schedule, explain, define, forecast]
  Answer people's questions about the figures: [query, explain, define, forecast]
  Look after our reporting tools: [dashboard, schedule, access]
  Make sense of the trends: [explain, forecast]
activities:
  query:
    duties: [Answer ad hoc data requests, Data pulls, Dig out the figures people ask for, Fetch a quick number when someone needs it]
    reports: [Pulled second-quarter revenue for Spain, Listed June's three best-selling products]
  dashboard:
    duties: [Build and edit dashboards, Dashboard work, Turn the numbers into charts, Give teams their figures at a glance]
    reports: [Built a returns dashboard for operations, Added a margin chart to the executive view]
  schedule:
    duties: [Set up recurring report deliveries, Scheduled reports, Have the figures land in inboxes every week, Put the regular numbers on autopilot]
    reports: [Scheduled the sales summary for Mondays at 8, Moved the stock report from daily to monthly]
  explain:
    duties: [Investigate unexpected changes in metrics, Variance analysis, Get to the bottom of dips and spikes, Work out why the numbers moved]
    reports: [Traced the conversion drop to Android checkout, Attributed the jump in basket size to one bulk order]
  define:
    duties: [Explain how metrics are defined, KPI definitions, Tell people what a figure really means, Spell out what counts and what doesn't]
    reports: [Explained who counts as an active customer, Clarified that net revenue excludes shipping]
  forecast:
    duties: [Forecast sales and demand, Forward projections, Say where we're likely to end up, Take a stab at next quarter's numbers]
    reports: [Projected full-year revenue of €18.4m, Forecast about 52000 orders for December]
  access:
    duties: [Manage access to reports and datasets, Report permissions, Let the right people see the dashboards, Decide who gets a look at the data]
    reports: [Gave Yusuf view access to the finance dashboard, Removed the agency from the marketing workspace]
conversations:
  - |
    request[query]: What did we sell in Spain in Q2?
    call: run_query {"metric": "revenue", "country": "ES", "period": "Q2"}
    delivers: €1.27m, from 19,400 orders.
  - |
    request[query]: top 3 products by units for June pls, it's for a slide
    call: run_query {"metric": "units", "by": "product", "period": "June", "limit": 3}
    delivers: Desk fan 4,120, cool box 3,380 and parasol 2,905.
  - |
    request[dashboard]: Ops would like one page showing returns by warehouse and by reason
    call: save_dashboard {"name": "Returns", "charts": ["by warehouse", "by reason"]}
    delivers: The Returns dashboard is live with both charts and a date filter.
  - |
    request[dashboard]: add a line graph of monthly margin to the exec view
    call: save_dashboard {"name": "Executive", "add": "monthly gross margin line"}
    delivers: Added beneath revenue, covering the last 24 months.
  - |
    request[schedule]: Can the regional managers get the sales summary every Monday at 8?
    call: schedule_report {"report": "Sales summary", "to": "regional managers", "when": "Mondays 08:00"}
    delivers: Set up. The first one goes out this Monday.
  - |
    request[schedule]: I don't need the stock report daily, the 1st of the month is plenty
    call: schedule_report {"report": "Stock", "when": "monthly on the 1st"}
    delivers: You will now get it on the first of each month.
  - |
    request[explain]: Conversion fell from 3.1 to 2.4 last week. What happened?
    call: break_down_change {"metric": "conversion", "period": "last week"}
    delivers: Nearly all of the fall is in Android checkout, beginning with Tuesday's app release.
  - |
    request[explain]: why did average basket shoot up on the 12th
    call: break_down_change {"metric": "average basket", "date": "12th"}
    delivers: One hotel group placed a €48,000 order. Without it the day was normal.
  - |
    request[define]: When we say active customer, who exactly is that?
    call: lookup_metric_definition {"metric": "active customer"}
    delivers: Anyone with a paid, unreturned order in the past 90 days.
  - |
    request[define]: does net revenue include shipping fees or not
    call: lookup_metric_definition {"metric": "net revenue"}
    delivers: It does not. It is product sales less discounts and returns, before VAT.
  - |
    request[forecast]: At this rate, will we hit 19m by year end?
    call: project_metric {"metric": "revenue", "through": "year end"}
    delivers: Probably not. The central estimate is €18.4m, in a range of €17.7m to €19.1m.
  - |
    request[forecast]: warehouse is asking how many orders to expect in December
    call: project_metric {"metric": "orders", "period": "December"}
    delivers: About 52,000, peaking in the second week.
  - |
    request[access]: Yusuf has joined my team and can't open the finance dashboard. View only is fine.
    call: set_report_access {"user": "Yusuf", "item": "Finance", "level": "view"}
    delivers: Yusuf can view it now.
  - |
    request[access]: our contract with Halo agency ended, they shouldn't see the marketing reports any more
    call: set_report_access {"group": "Halo", "item": "Marketing", "level": "none"}
    delivers: All four Halo accounts have been removed.
