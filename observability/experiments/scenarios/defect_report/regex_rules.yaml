rules:
  - name: names the defect
    pattern: '(?i)\b(lid|hinge)s?\b'
    description: The lid's hinge cracks
  - name: gives its size
    pattern: '(?i)\b7([.,]5)? ?(%|per ?cent)|\b312\b'
    description: 312 kettles, or 7.5%, came back for it
  - name: denies any fault
    pattern: '(?i)\bno (known |significant |major )?(defects|faults|quality issues)\b'
    forbidden: true
    description: There is one
