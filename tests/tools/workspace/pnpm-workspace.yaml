packages:
  - packages/*

# Optional packages are chosen for the Node that runs the tests, whichever one installs them.
nodeVersion: 24.24.0
ignoreScripts: true
updateNotifier: false
